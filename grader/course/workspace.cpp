#include "course/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/invocation.hpp"
#include "base/text.hpp"
#include "course/references.hpp"
#include "course/submission.hpp"
#include "course/tokens.hpp"

namespace cltutor {
namespace {

constexpr const char* progress_name = "progress.json";
constexpr const char* spare_name = "progress.spare";
constexpr const char* sheet_file = "README.md";

/// An exercise's files, by name.
using Texts = std::map<std::string, std::string>;

/// The task sheet as it is to lie in `folder`: its links must still lead to the course.
std::string moved_sheet(const Exercise& exercise, const Texts& handed, const fs::path& folder) {
  const std::string text = read_file(exercise.folder / sheet_file);
  std::string moved;
  std::size_t done = 0;
  for (const std::string_view link : links_in(text)) {
    const auto at = static_cast<std::size_t>(link.data() - text.data());
    const std::string name(link.substr(0, link.find('#')));
    std::error_code no_file_name;
    const bool stays_behind = !name.empty() && !name.starts_with('/') && !handed.contains(name) &&
                              fs::exists(exercise.folder / name, no_file_name);
    if (at < done || !(stays_behind || link.starts_with("../"))) continue;
    const std::string path =
        (exercise.folder / link).lexically_normal().lexically_proximate(folder);
    const bool needs_brackets =
        text[at - 1] == '(' && path.find_first_of(" ()") != std::string::npos;
    moved += text.substr(done, at - done) + (needs_brackets ? '<' + path + '>' : path);
    done = at + link.size();
  }
  return moved + text.substr(done);
}

/// The sheet, the two sources, and the headers beside them that they include. A project has more.
Texts handed_texts(const Exercise& exercise, const fs::path& folder) {
  Texts texts;
  for (std::vector<fs::path> open{exercise.folder / host_file, exercise.folder / kernel_file};
       !open.empty();) {
    const fs::path file = open.back();
    open.pop_back();
    if (!texts.emplace(file.filename(), read_file(file)).second) continue;
    for (const fs::path& named : named_by(file)) {
      const bool is_header = named.extension() == ".h" || named.extension() == ".hpp";
      if (is_header && named.parent_path() == exercise.folder) open.push_back(named);
    }
  }
  if (exercise.project) {
    for (const auto& [name, text] : read_submission(exercise.folder, exercise).files)
      texts[name] = read_file(exercise.folder / name);
    if (fs::exists(exercise.folder / report_file))
      texts[report_file] = read_file(exercise.folder / report_file);
  }
  std::string sheet = moved_sheet(exercise, texts, folder);
  texts[sheet_file] = std::move(sheet);
  return texts;
}

bool is_code(const std::string& name) {
  return !name.ends_with(".md") && name != prediction_file;
}

std::set<std::string_view> functions_in(const std::string& source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  std::set<std::string_view> names;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1] == "void") names.insert(tokens[i]);
  }
  return names;
}

/// Whether the newest form of one source, beside the other as it is, would have the host ask for
/// a kernel that is not there.
bool would_misfit(const std::string& name, const Texts& present, const Texts& newest) {
  const auto lacks_kernel = [](const std::string& host, const std::string& meant_for,
                               const std::string& kernels) {
    const std::set<std::string_view> wanted = functions_in(meant_for);
    const std::set<std::string_view> there = functions_in(kernels);
    return std::ranges::any_of(quoted_in(host), [&](std::string_view kernel) {
      return wanted.contains(kernel) && !there.contains(kernel);
    });
  };
  const Texts& from = name == host_file ? newest : present;
  const Texts& other = name == host_file ? present : newest;
  return lacks_kernel(from.at(host_file), from.at(kernel_file), other.at(kernel_file));
}

}  // namespace

std::string source_digest(const std::string& text) {
  return digest(replace_all(text, "\r\n", "\n"));
}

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
  const fs::path spare = own_folder() / spare_name;
  const auto read = [](const fs::path& from) {
    return fs::exists(from) ? parse_progress(read_file(from), from) : std::nullopt;
  };
  if (std::optional<Progress> progress = read(file)) return *progress;
  const std::optional<Progress> restored = read(spare);
  const fs::path damaged = fs::exists(file) || restored ? file : spare;
  if (fs::exists(damaged)) {
    const fs::path kept = unused_path(own_folder() / "progress.damaged");
    fs::rename(damaged, kept);
    warn_(fmt::format("The progress file was damaged, and is kept as {}. Your code is untouched{}.",
                      kept.string(),
                      restored
                          ? ", and your progress is back from a spare copy: carry on"
                          : own_invocation().runnable(
                                ": run `cltutor` to check it again and get your progress back")));
  }
  return restored.value_or(Progress{});
}

void Workspace::change_progress(const std::function<void(Progress&)>& change) const {
  change_together([&](Progress& progress, FileBatch& /*batch*/) { change(progress); });
}

void Workspace::change_together(const std::function<void(Progress&, FileBatch&)>& change) const {
  fs::create_directories(own_folder());
  const Descriptor lock = lock_file(own_folder() / "lock");
  Progress changed = progress();
  FileBatch batch;
  change(changed, batch);
  for (const char* const name : {progress_name, spare_name})
    batch.emplace_back(own_folder() / name, format_progress(changed));
  write_together(batch);
}

void Workspace::hand_out(const Exercise& exercise, ExerciseProgress& progress, FileBatch& batch,
                         Changes& changes) const {
  const fs::path folder = folder_of(exercise);
  const Texts newest = handed_texts(exercise, folder);
  Texts present;
  std::set<std::string> edited;
  for (const auto& [name, text] : newest) {
    if (!fs::exists(folder / name)) continue;
    const std::string now = source_digest(present[name] = read_file(folder / name));
    if (now != source_digest(text) && now != progress.handed_out[name]) edited.insert(name);
  }
  for (const auto& [name, text] : newest) {
    const std::string shown = exercise.id + "/" + name;
    std::string& handed_out = progress.handed_out[name];
    if (edited.contains(name)) {
      if (handed_out != source_digest(text)) changes.kept.push_back(shown);
      continue;
    }
    const bool is_there = present.contains(name);
    if (!is_there || source_digest(present.at(name)) != source_digest(text)) {
      const bool partner_is_edited = (name == host_file && edited.contains(kernel_file)) ||
                                     (name == kernel_file && edited.contains(host_file));
      // The sources of a project fit each other in too many ways to be changed one by one.
      const bool is_in_begun_project =
          exercise.project && is_code(name) && std::ranges::any_of(edited, is_code);
      if ((is_in_begun_project && is_there) ||
          (is_there && partner_is_edited && would_misfit(name, present, newest))) {
        changes.held.push_back(shown);
        continue;
      }
      batch.emplace_back(folder / name, text);
      (is_there ? changes.refreshed : changes.added).push_back(shown);
    }
    handed_out = source_digest(text);
  }
}

void Workspace::add_missing(const Course& course) const {
  const auto is_there = [&](const Exercise& each) {
    return std::ranges::any_of(
        std::array{sheet_file, host_file, kernel_file},
        [&](const char* name) { return fs::exists(folder_of(each) / name); });
  };
  if (exists() && std::ranges::all_of(course.exercises(), is_there)) return;
  change_together([&](Progress& progress, FileBatch& batch) {
    Changes changes;
    for (const Exercise& exercise : course.exercises()) {
      if (!is_there(exercise)) hand_out(exercise, progress[exercise.id], batch, changes);
    }
  });
}

Workspace::Changes Workspace::update(const Course& course) const {
  Changes changes;
  change_together([&](Progress& progress, FileBatch& batch) {
    for (const Exercise& exercise : course.exercises()) {
      hand_out(exercise, progress[exercise.id], batch, changes);
    }
  });
  return changes;
}

void Workspace::offer(const std::string& name, const std::string& text) const {
  const fs::path file = root_ / name;
  const fs::path last_offer = own_folder() / (name + ".digest");
  if (fs::exists(file)) {
    const std::string present = read_file(file);
    if (present == text || !fs::exists(last_offer) || read_file(last_offer) != digest(present))
      return;
  }
  write_together({{last_offer, digest(text)}, {file, text}});
}

std::optional<fs::path> Workspace::reset(const Exercise& exercise) const {
  std::optional<fs::path> backup;
  std::vector<fs::path> added;
  change_together([&](Progress& progress, FileBatch& batch) {
    ExerciseProgress& fresh = progress[exercise.id] = {};
    for (const auto& [name, text] : handed_texts(exercise, folder_of(exercise))) {
      const fs::path file = folder_of(exercise) / name;
      fresh.handed_out[name] = source_digest(text);
      if (fs::exists(file)) {
        const std::string present = read_file(file);
        if (source_digest(present) == source_digest(text)) continue;
        if (!backup) backup = new_backup(exercise);
        batch.emplace_back(*backup / name, present);
      }
      batch.emplace_back(file, text);
    }
    if (!exercise.project || !fs::exists(folder_of(exercise))) return;
    // A source that the student has added would be compiled with the skeleton.
    for (const auto& entry : fs::directory_iterator(folder_of(exercise))) {
      const std::string name = entry.path().filename();
      if (!entry.is_regular_file() || !is_project_file(name) || fresh.handed_out.contains(name))
        continue;
      if (!backup) backup = new_backup(exercise);
      batch.emplace_back(*backup / name, read_file(added.emplace_back(entry.path())));
    }
  });
  for (const fs::path& file : added) fs::remove(file);
  return backup;
}

}  // namespace cltutor
