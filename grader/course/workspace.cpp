#include "course/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/submission.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

constexpr const char* progress_name = "progress.json";
constexpr const char* spare_name = "progress.spare";
constexpr std::array handed_files{"README.md", host_file, kernel_file};

/// Line ends do not count as an edit: git and editors change them unasked.
std::string digest_of(const fs::path& file) {
  return digest(replace_all(read_file(file), "\r\n", "\n"));
}

}  // namespace

Workspace::Workspace(const fs::path& root, Warn warn)
    : root_(fs::weakly_canonical(fs::absolute(root))), warn_(std::move(warn)) {}

std::optional<fs::path> Workspace::around(const fs::path& folder) {
  for (fs::path at = folder; at.has_relative_path(); at = at.parent_path()) {
    std::error_code unreadable;
    if (fs::is_directory(at / ".cltutor", unreadable)) return at;
  }
  return std::nullopt;
}

bool Workspace::exists() const {
  return fs::is_directory(own_folder());
}

Progress Workspace::progress() const {
  const fs::path file = own_folder() / progress_name;
  if (!fs::exists(file)) return {};
  if (std::optional<Progress> progress = parse_progress(read_file(file), file)) return *progress;
  const fs::path kept = unused_path(own_folder() / "progress.damaged");
  fs::rename(file, kept);
  const fs::path spare = own_folder() / spare_name;
  const std::optional<Progress> restored =
      fs::exists(spare) ? parse_progress(read_file(spare), spare) : std::nullopt;
  if (restored) write_file(file, format_progress(*restored));
  warn_(fmt::format("The progress file was damaged, and is kept as {}. Your code is untouched{}.",
                    kept.string(),
                    restored ? ", and your progress is back from a spare copy: carry on"
                             : ": run `cltutor` to check it again and get your progress back"));
  return restored.value_or(Progress{});
}

void Workspace::change_progress(const std::function<void(Progress&)>& change) const {
  fs::create_directories(own_folder());
  const Descriptor lock = lock_file(own_folder() / "lock");
  Progress changed = progress();
  change(changed);
  for (const char* const name : {progress_name, spare_name})
    write_file(own_folder() / name, format_progress(changed));
}

void Workspace::hand_out(const Exercise& exercise, ExerciseProgress& progress,
                         Changes& changes) const {
  for (const std::string name : handed_files) {
    const fs::path skeleton = exercise.folder / name;
    const fs::path file = folder_of(exercise) / name;
    const std::string shown = exercise.id + "/" + name;
    const std::string newest = digest_of(skeleton);
    const std::string present = fs::exists(file) ? digest_of(file) : "";
    std::string& handed_out = progress.handed_out[name];
    if (present != newest) {
      if (!present.empty() && present != handed_out) {
        if (handed_out != newest) changes.kept.push_back(shown);
        continue;
      }
      write_file(file, read_file(skeleton));
      (present.empty() ? changes.added : changes.refreshed).push_back(shown);
    }
    handed_out = newest;
  }
}

void Workspace::add_missing(const Course& course) const {
  const auto is_there = [&](const Exercise& each) { return fs::exists(folder_of(each)); };
  if (exists() && std::ranges::all_of(course.exercises(), is_there)) return;
  change_progress([&](Progress& progress) {
    Changes changes;
    for (const Exercise& exercise : course.exercises()) {
      if (!is_there(exercise)) hand_out(exercise, progress[exercise.id], changes);
    }
  });
}

Workspace::Changes Workspace::update(const Course& course) const {
  Changes changes;
  change_progress([&](Progress& progress) {
    for (const Exercise& exercise : course.exercises()) {
      hand_out(exercise, progress[exercise.id], changes);
    }
  });
  return changes;
}

std::optional<fs::path> Workspace::reset(const Exercise& exercise) const {
  std::optional<fs::path> backup;
  change_progress([&](Progress& progress) {
    for (const char* const name : handed_files) {
      const fs::path file = folder_of(exercise) / name;
      if (!fs::exists(file) || digest_of(file) == digest_of(exercise.folder / name)) continue;
      if (!backup) backup = unused_path(root_ / "backups" / exercise.id);
      fs::create_directories(*backup);
      fs::rename(file, *backup / name);
    }
    Changes changes;
    hand_out(exercise, progress[exercise.id] = {}, changes);
  });
  return backup;
}

}  // namespace cltutor
