#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/exercise.hpp"
#include "course/submission.hpp"

namespace cltutor {

/// A solution changed in some way, and what a check must say of it.
struct Variant {
  std::string name;
  Submission submission;
  std::optional<Code> finding{};  ///< The first error; without one, it must pass.
  std::optional<Code> note{};
  std::string at{};    ///< Text on the line that the finding or note must point to.
  std::string says{};  ///< Text that its message must hold.
  /// The fewest and the most points that it may earn.
  std::optional<std::pair<double, double>> points{};
};

Submission read_solution(const Exercise& exercise);

/// A folder with `variant.toml`. Its source files replace the solution's, and its edits then apply.
Variant read_variant(const Exercise& exercise, const fs::path& folder);

/// Those in the solution's `also-right` or `mistakes`.
std::vector<Variant> read_variants(const Exercise& exercise, const std::string& kind);

}  // namespace cltutor
