#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cltutor {

class TomlTable;
struct Exercise;

constexpr const char* prediction_file = "prediction.toml";
constexpr const char* report_file = "REPORT.md";

/// What makes an exercise an open project: its points go by its modelled cost.
struct Project {
  double slow_seconds = 0;  ///< This cost earns nothing,
  double fast_seconds = 0;  ///< and this one all points.
};

/// Reads `[project]` into an exercise that is otherwise complete. `file` is all of exercise.toml.
void read_project(const TomlTable& file, Exercise& exercise);

/// The figures that a student predicts, and the grader then counts.
struct CostFigures {
  double launches = 0;
  double bus_bytes = 0;
  double global_bytes = 0;  ///< That work-items ask for.
  double seconds = 0;
};

/// Reads the text of `prediction_file`. An error names the line and the key.
CostFigures parse_prediction(std::string_view text);

/// Whether a project takes this file along, beside those that every submission has.
bool is_project_file(const std::string& name);

}  // namespace cltutor
