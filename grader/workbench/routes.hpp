#pragma once

#include "quiz/question.hpp"
#include "workbench/checks.hpp"
#include "workbench/gate.hpp"

namespace cltutor::workbench {

/// Answers the requests that the gate lets through. A GET reads a file and changes nothing. All
/// else is a POST of JSON to /api/NAME. Those are for our own page, and may change freely.
class Routes {
 public:
  Routes(Setting setting, const Gate& gate) : setting_(std::move(setting)), gate_(gate) {}
  ~Routes() { close(); }

  Reply answer(const Request& request);
  void look_for_saves() { checks_.look_for_saves(); }
  /// Ends all work, and answers those who wait.
  void close();

 private:
  using Json = OrderedJson;

  Reply route(const Request& request, const std::string& path);
  Json call(const std::string& name, const Json& asked);
  /// Has the worker do it, and waits.
  void wait_for(const std::string& job, std::function<void()> work);

  [[nodiscard]] const Exercise& exercise_in(const Json& asked) const;
  Json hints(const Json& asked);
  Json solution(const Json& asked);
  Json experiment(const Json& asked);
  Json footage(const Json& asked);
  Json questions(const Json& asked);
  Json mark(const Json& asked);
  std::vector<quiz::Question> quiz_of(const Json& asked);

  Setting setting_;
  const Gate& gate_;
  Worker worker_;
  Checks checks_{setting_, worker_};

  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const Viewable>> experiments_;  ///< The last few.
  std::map<std::string, std::vector<quiz::Question>> quizzes_;            ///< Likewise.
};

}  // namespace cltutor::workbench
