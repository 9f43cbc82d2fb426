#pragma once

#include <functional>
#include <optional>

#include "classroom/assigning/task_set.hpp"
#include "execute/build/builder.hpp"

namespace cltutor {

/// What an instructor asks of `assign`.
struct Commission {
  std::vector<std::string> ids{};
  std::vector<fs::path> courses{};  ///< An id is looked for in these, in turn.
  std::vector<Person> people{};
  fs::path out{};
  std::string secret{};  ///< Empty for that of `out`, or else a new one.
  std::optional<std::size_t> hints{};
  std::function<void(const std::string&)> on_step = [](const std::string& /*step*/) {};
};

struct Made {
  TaskSet set;
  std::size_t new_students = 0;
  std::vector<std::string>
      changed{};  ///< The folders of earlier students that are not as they were.
  bool has_questions = false;
  fs::path set_aside{};  ///< Has the files that were replaced, if any were.
};

/// Makes the assignment, or adds to the one in `out`, where everybody keeps their tasks. Nothing in
/// `out` changes unless all could be made.
Made make_assignment(const Builder& builder, const Commission& commission);

/// Everything that `assign` takes, with a few words on each.
std::vector<std::pair<std::string, std::string>> list_assignable(std::span<const fs::path> courses);

}  // namespace cltutor
