#pragma once

#include <mutex>
#include <optional>

#include "classroom/assigning/task_set.hpp"
#include "classroom/grades/settings.hpp"

namespace cltutor {

/// What each student has to answer, with the instructor's settings applied. Safe from several
/// threads.
class Tasks {
 public:
  /// With an assignment in the settings, `course` is any one student's.
  Tasks(const Course& course, Settings settings);

  /// Null where all have the same.
  [[nodiscard]] const TaskSet* set() const { return set_ ? &*set_ : nullptr; }
  [[nodiscard]] std::span<const Exercise> common() const { return common_; }
  /// `owner` is a student's folder in the assignment.
  [[nodiscard]] bool has(const std::string& owner) const;
  [[nodiscard]] std::span<const Exercise> of(const std::string& owner) const;
  [[nodiscard]] const Exercise& of(const std::string& owner, const std::string& id) const;

 private:
  Settings settings_;
  std::optional<TaskSet> set_;
  std::vector<Exercise> common_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::vector<Exercise>> by_owner_;
};

}  // namespace cltutor
