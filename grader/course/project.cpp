#include "course/project.hpp"

#include "base/error.hpp"
#include "course/exercise.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

constexpr double microsecond = 1e-6;

}  // namespace

void read_project(const TomlTable& file, Exercise& exercise) {
  if (!file.has("project")) return;
  const TomlTable table = file.table("project");
  const Project project{.slow_seconds = table.number("slow_microseconds") * microsecond,
                        .fast_seconds = table.number("fast_microseconds") * microsecond};
  if (project.fast_seconds <= 0 || project.fast_seconds >= project.slow_seconds)
    table.refuse("fast_microseconds", "must be more than 0, and less than `slow_microseconds`");
  for (const char* const key : {"stages", "budgets", "steps", "shapes", "rate", "credit", "draw"}) {
    if (file.has(key)) file.refuse(key, "has no place in a project, whose cost gives its points");
  }
  for (const Feature each : {Feature::images, Feature::svm, Feature::spirv}) {
    if (has_feature(exercise.required, each))
      file.refuse("requires", "names images, SVM or SPIR-V, which a project cannot replay");
  }
  exercise.project = project;
  exercise.stages.erase(Stage::timing);
}

CostFigures parse_prediction(std::string_view text) {
  // A student wrote it, and the parser recurses on every dot of a key.
  constexpr std::size_t most_bytes = 4096;
  constexpr double kibibyte = 1024;
  if (text.size() > most_bytes) throw Error("{} is longer than 4 KiB", prediction_file);
  const TomlTable table = TomlTable::parse(text, prediction_file);
  const auto figure = [&](const char* key) {
    const double value = table.number(key);
    if (value == 0) table.refuse(key, "is still 0");
    if (value > 1e12) table.refuse(key, "is too large to be meant");
    return value;
  };
  const CostFigures figures{.launches = figure("launches"),
                            .bus_bytes = figure("bus_kib") * kibibyte,
                            .global_bytes = figure("global_kib") * kibibyte,
                            .seconds = figure("cost_microseconds") * microsecond};
  table.finish();
  return figures;
}

bool is_project_file(const std::string& name) {
  // The exercise's own two lie beside its skeleton.
  if (name == "check.cpp" || name == "driver.cpp") return false;
  return name == prediction_file || name.ends_with(".cpp") || name.ends_with(".cl");
}

}  // namespace cltutor
