#pragma once

#include <string>
#include <vector>

#include "course/exercise.hpp"

namespace cltutor {

/// At the top of the folder that `assign` makes for one student.
constexpr const char* assignment_mark = "cltutor-assignment.json";

/// The exercises under one root, in teaching order.
class Course {
 public:
  explicit Course(const fs::path& root);
  /// One that is made of these alone.
  Course(fs::path root, std::vector<Exercise> exercises)
      : root_(std::move(root)), exercises_(std::move(exercises)) {}

  static bool has_exercises(const fs::path& root);

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] const std::vector<Exercise>& exercises() const { return exercises_; }

  /// An unknown id is an error that suggests the nearest one.
  [[nodiscard]] const Exercise& find(const std::string& id) const;

 private:
  fs::path root_;
  std::vector<Exercise> exercises_;
};

}  // namespace cltutor
