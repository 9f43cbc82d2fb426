#pragma once

#include <string>
#include <vector>

#include "course/exercise.hpp"

namespace cltutor {

/// The exercises under one root, in teaching order.
class Course {
 public:
  explicit Course(const fs::path& root);

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] const std::vector<Exercise>& exercises() const { return exercises_; }

  /// An unknown id is an error that suggests the nearest one.
  [[nodiscard]] const Exercise& find(const std::string& id) const;

 private:
  fs::path root_;
  std::vector<Exercise> exercises_;
};

}  // namespace cltutor
