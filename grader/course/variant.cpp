#include "course/variant.hpp"

#include "base/error.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

void apply(const TomlTable& edit, Submission& submission) {
  const auto file = submission.files.find(edit.text("file"));
  if (file == submission.files.end()) edit.refuse("file", "must be one of the solution's files");
  std::string& text = file->second;
  const std::string from = edit.text("from");
  const std::size_t at = text.find(from);
  if (at == std::string::npos || text.find(from, at + 1) != std::string::npos) {
    edit.refuse("from", "must occur exactly once in " + file->first);
  }
  text.replace(at, from.size(), edit.text("to"));
}

}  // namespace

Submission read_solution(const Exercise& exercise) {
  if (!fs::is_directory(exercise.solution_folder)) {
    if (exercise.hints.empty())
      throw Error("this edition of the course has no solution for `{}`", exercise.id);
    throw Error("this edition of the course has no solution for `{0}`; try `cltutor hint {0}`",
                exercise.id);
  }
  return read_submission(exercise.solution_folder, exercise);
}

Variant read_variant(const Exercise& exercise, const fs::path& folder) {
  const TomlTable table = TomlTable::read(folder / "variant.toml");
  if (table.text("about").empty()) table.refuse("about", "must say how this variant differs");
  Variant variant{.name = folder.parent_path().filename() / folder.filename(),
                  .submission = table.flag("from_skeleton", false)
                                    ? read_submission(exercise.folder, exercise)
                                    : read_solution(exercise),
                  .at = table.text("at", ""),
                  .says = table.text("says", "")};
  if (table.has("finding")) variant.finding = table.choice<Code>("finding", code_names);
  if (table.has("note")) variant.note = table.choice<Code>("note", code_names);
  if (table.has("points")) {
    const std::vector<std::size_t> range = table.counts("points");
    if (range.size() != 2 || range[0] > range[1]) table.refuse("points", "must be [fewest, most]");
    variant.points = {static_cast<double>(range[0]), static_cast<double>(range[1])};
  }
  variant.submission.folder = folder;
  for (const fs::path& file : exercise.project ? files_below(folder) : std::vector<fs::path>{}) {
    if (is_project_file(file.filename())) variant.submission.files[file.filename()];
  }
  for (auto& [name, text] : variant.submission.files) {
    if (fs::exists(folder / name)) text = read_source(folder / name);
  }
  for (const TomlTable& edit : table.tables("edit")) apply(edit, variant.submission);
  table.finish();
  return variant;
}

std::vector<Variant> read_variants(const Exercise& exercise, const std::string& kind) {
  std::vector<Variant> variants;
  for (const fs::path& folder : subfolders(exercise.solution_folder / kind)) {
    variants.push_back(read_variant(exercise, folder));
  }
  return variants;
}

}  // namespace cltutor
