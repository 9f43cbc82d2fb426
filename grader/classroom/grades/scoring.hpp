#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "course/toml_table.hpp"

namespace cltutor {

/// What an instructor's settings add to the exercises' own cases and credits.
struct Scoring {
  bool partial_credit = false;                           ///< For each exercise that has none.
  std::map<std::string, std::vector<Credit>> credits{};  ///< In the place of the exercise's.
  std::map<std::string, std::vector<Sizes>> hidden{};

  /// `points` has those that are not the exercise's own.
  static Scoring read(const TomlTable& settings, const Course& course,
                      const std::map<std::string, double>& points);
  void apply(Exercise& exercise) const;
};

/// As the settings state them, so that they read back the same.
std::string hidden_cases_toml(const std::string& id, const std::vector<Sizes>& cases);
/// Without `with_hidden`, a credit for a hidden case is left out.
std::string credits_toml(const Exercise& exercise, double points, bool with_hidden);

}  // namespace cltutor
