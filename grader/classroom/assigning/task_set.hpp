#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/intake/person.hpp"
#include "course/course.hpp"
#include "quiz/question.hpp"

namespace cltutor {

/// One for whom an assignment has tasks.
struct Assignee {
  Person person{};  ///< With a group only where its members share their tasks.
  std::string folder{};
  std::map<std::string, Draw> draws{};  ///< By template.

  /// What the draws are made from. Those who have the same one have the same tasks.
  [[nodiscard]] std::string lot() const;
};

/// The folder that `assign` writes. docs/formats.md describes it.
struct TaskSet {
  fs::path root{};
  std::string secret{};
  int cost_model = 0;  ///< Its version when the assignment was made.
  std::vector<std::string> ids{};
  std::vector<Assignee> students{};
  std::optional<std::size_t> hints{};  ///< How many of each task students get.

  static bool exists_in(const fs::path& root);
  /// `root` may also be its folder `private`. With `must_be_whole`, an interrupted `assign` is
  /// refused.
  static TaskSet read(const fs::path& root, bool must_be_whole = true);
  [[nodiscard]] std::string json(bool is_whole = true) const;
  [[nodiscard]] fs::path file() const { return root / "private/assignment.json"; }

  [[nodiscard]] fs::path tasks_of(const std::string& folder) const {
    return root / "private/tasks" / folder;
  }
  /// One student's tasks as they are graded, in the order of `ids`.
  [[nodiscard]] Course course_of(const std::string& folder) const;
  /// The ids, the points and the names of the sizes are the same for all.
  [[nodiscard]] Course any_course() const { return course_of(students.front().folder); }
  [[nodiscard]] std::vector<Person> people() const;
  /// Tells it from other assignments, wherever it lies, and gives nothing of the secret away.
  [[nodiscard]] std::string fingerprint() const;
  /// Adds the newcomers. Whoever has left the roster stays, since they may still hand in. Throws if
  /// somebody could get another's tasks, or a second set.
  void enrol(std::span<const Person> roster);
};

/// Below the root of one student's tasks.
fs::path question_file(const fs::path& tasks, const std::string& id);
quiz::Question read_question(const fs::path& file);

}  // namespace cltutor
