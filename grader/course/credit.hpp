#pragma once

#include <span>
#include <vector>

#include "course/exercise.hpp"
#include "course/toml_table.hpp"

/// Partial credit and hidden cases, as an exercise or an instructor's settings state them.
namespace cltutor {

/// Their `points` are out of `all_points`, which need not be the exercise's own.
std::vector<Credit> read_credits(std::span<const TomlTable> tables, const Exercise& exercise,
                                 double all_points);
/// For an instructor who asks for partial credit and says no more. They add up to half.
std::vector<Credit> usual_credits(const Exercise& exercise);

}  // namespace cltutor
