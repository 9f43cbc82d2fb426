#include "workbench/desk.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor::workbench {

bool Desk::is_source(const std::string& name) const {
  if (name.starts_with('.') || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    return false;
  return name == host_file || name == kernel_file || name.ends_with(".h") ||
         name.ends_with(".hpp") ||
         (exercise_.project && (is_project_file(name) || name == report_file));
}

void Desk::require_source(const std::string& name) const {
  if (!is_source(name)) throw Error("`{}` is no source of {}", one_line(name), exercise_.id);
}

fs::path Desk::path_of(const std::string& name) const {
  require_source(name);
  fs::path real = fs::weakly_canonical(folder_ / name);
  if (!is_within(real, fs::canonical(workspace_.root()))) {
    throw Error(
        "{} is a link to a place outside the workspace, which the workbench does not open. "
        "Put the file itself there, or use `cltutor check`.",
        name);
  }
  return real;
}

DeskFile Desk::file(const std::string& name) const {
  try {
    const fs::path path = path_of(name);
    if (!fs::is_regular_file(path)) return {};
    DeskFile own{.text = read_source(path)};
    own.version = digest(own.text);
    // Saving would put other characters in the place of those that the page cannot show.
    if (valid_utf8(own.text) != own.text)
      own.problem =
          name + " is not UTF-8 text. Save it as UTF-8 in another editor to edit it here.";
    return own;
  } catch (const std::runtime_error& error) {
    return {.problem = error.what()};
  }
}

DeskFiles Desk::files() const {
  DeskFiles all{{host_file, {}}, {kernel_file, {}}};
  std::error_code gone;
  for (fs::directory_iterator at(folder_, gone), end; at != end; at.increment(gone)) {
    const std::string name = at->path().filename();
    if (is_source(name) && all.size() <= max_source_files) all[name];
  }
  for (auto& [name, own] : all) own = file(name);
  return all;
}

Submission Desk::submission() const {
  for (const auto& [name, own] : files()) {
    if (own.version.empty() && !own.problem.empty()) throw Error("{}", own.problem);
  }
  return read_submission(folder_, exercise_);
}

std::vector<std::string> Desk::save(std::span<const Edit> edits) const {
  FileBatch batch;
  std::vector<std::string> conflicts;
  for (const Edit& edit : edits) {
    const fs::path path = path_of(edit.name);
    const DeskFile present = file(edit.name);
    if (!present.problem.empty()) throw Error("{}", present.problem);
    if (edit.text.size() > max_source_bytes)
      throw Error("{} is larger than the limit of 1 MiB for a source file", edit.name);
    if (edit.text.find('\0') != std::string::npos)
      throw Error("{} has a null character in it, which no source may have", edit.name);
    if (present.version == digest(edit.text)) continue;
    if (present.version != edit.base && !present.version.empty()) conflicts.push_back(edit.name);
    // Line ends and a byte-order mark stay as the student's other editor has them.
    const std::string old = present.version.empty() ? "" : read_file(path);
    const std::string mark = old.starts_with("\xEF\xBB\xBF") ? old.substr(0, 3) : "";
    batch.emplace_back(path,
                       mark + replace_all(edit.text, "\n", contains(old, "\r\n") ? "\r\n" : "\n"));
  }
  if (conflicts.empty()) write_together(batch);
  return conflicts;
}

fs::path Desk::keep(std::span<const Edit> texts) const {
  fs::path backup = workspace_.new_backup(exercise_);
  FileBatch batch;
  for (const Edit& each : texts) {
    require_source(each.name);
    batch.emplace_back(backup / each.name, each.text);
  }
  write_together(batch);
  return backup;
}

}  // namespace cltutor::workbench
