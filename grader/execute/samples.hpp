#pragma once

#include <string>

#include "course/template.hpp"
#include "execute/build/builder.hpp"

namespace cltutor {

/// For an exercise that has samples. Throws if none has these sizes.
Case sample_case(const Exercise& exercise, const Sizes& sizes, std::uint64_t turn);

/// Turns what the checks of one template do into samples, which students can check against.
class SampleRecorder {
 public:
  /// `exercise` is any variant of the template.
  SampleRecorder(const Builder& builder, const Exercise& exercise, const Template& model);

  /// Writes the variant into a student's course: its task, and samples of all cases but the hidden
  /// ones. Variants that return the same digest ask for the same.
  std::string hand_out(const Exercise& exercise, const fs::path& course);

 private:
  const Template& model_;
  Supervised checker_;
};

}  // namespace cltutor
