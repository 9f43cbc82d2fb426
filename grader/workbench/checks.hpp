#pragma once

#include <nlohmann/json.hpp>

#include "workbench/desk.hpp"
#include "workbench/results.hpp"
#include "workbench/setting.hpp"
#include "workbench/worker.hpp"

namespace cltutor::workbench {

/// The exercises that pages have open: their files, and the check of each. Safe from any thread.
class Checks {
 public:
  Checks(const Setting& setting, Worker& worker) : setting_(setting), worker_(worker) {}

  /// Waits a while for something newer than `since`. Asking keeps the exercise watched.
  OrderedJson state(const Exercise& exercise, std::uint64_t since);
  /// Starts a check of each watched exercise that another editor has saved.
  void look_for_saves();
  /// As `Desk::save`, and starts a check.
  std::vector<std::string> save(const Exercise& exercise, std::span<const Edit> edits);
  /// Returns where the old files are kept, if any had been edited.
  std::optional<fs::path> reset(const Exercise& exercise);
  void stop(const Exercise& exercise);

  /// Null unless the check with this number is the exercise's last, and has come far enough.
  std::shared_ptr<const Viewable> viewable(const Exercise& exercise, std::uint64_t number);
  /// Answers those who wait.
  void close();

 private:
  using Clock = std::chrono::steady_clock;

  /// Only looking at an exercise does not mark it as failing.
  enum class Cause { look, save };

  struct Watched {
    const Exercise* exercise = nullptr;
    Clock::time_point until{};
    std::uint64_t revision = 0;
    DeskFiles seen{};
    DeskFiles shown{};  ///< An editor may save in several steps, so two looks have to agree.
    bool is_only_looked_at = false;

    std::uint64_t number = 0;  ///< Of its last check.
    OrderedJson check{};
    std::shared_ptr<const Viewable> viewable{};
    Sources counted{};  ///< What the last counts are of.
    OrderedJson counts{};
    OrderedJson earlier_counts{};
  };

  // These need the lock.
  Watched& entry_of(const Exercise& exercise);
  void start(Watched& watched, Cause cause);
  void cancel(Watched& watched);
  void announce(Watched& watched);

  void run(const Exercise& exercise, std::uint64_t number, Cause cause);
  /// Changes the state of a check, unless a later one has started.
  void update(const Exercise& exercise, std::uint64_t number,
              const std::function<void(Watched&)>& change);
  void show(Watched& watched, const std::shared_ptr<const Viewable>& viewable, bool is_final) const;

  const Setting& setting_;
  Worker& worker_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::map<std::string, Watched> watched_;
  /// From the clock, so that a page never mistakes another server's numbers for this one's.
  std::uint64_t revision_ =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  bool is_closed_ = false;
};

}  // namespace cltutor::workbench
