#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "course/file_batch.hpp"
#include "course/progress.hpp"

namespace cltutor {

/// How often a watched folder is read. A save counts once two looks agree.
inline constexpr std::chrono::milliseconds save_look_interval(15);

/// The student's own copy of the exercises, one folder each, and their progress.
class Workspace {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// What `update` did, as paths within the workspace.
  struct Changes {
    std::vector<std::string> added;
    std::vector<std::string> refreshed;
    std::vector<std::string> kept;  ///< Edited files whose skeleton has changed.
    std::vector<std::string> held;  ///< Untouched sources whose new form misfits the edited one.
  };

  Workspace(const fs::path& root, Warn warn);

  /// The workspace that `folder` is in, if any.
  static std::optional<fs::path> around(const fs::path& folder);

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] bool exists() const;
  [[nodiscard]] fs::path own_folder() const { return root_ / ".cltutor"; }
  /// One that is not there yet.
  [[nodiscard]] fs::path new_backup(const Exercise& exercise) const {
    return unused_path(root_ / "backups" / exercise.id);
  }
  [[nodiscard]] fs::path folder_of(const Exercise& exercise) const { return root_ / exercise.id; }

  /// A spare copy stands in for a progress file that is missing or damaged. A damaged one is set
  /// aside, with a warning.
  [[nodiscard]] Progress progress() const;
  void change_progress(const std::function<void(Progress&)>& change) const;

  /// Hands out the exercises that have no files yet. Like `update` and `reset`, it changes nothing
  /// if it cannot write all that it has to.
  void add_missing(const Course& course) const;
  /// Also brings back missing files, and refreshes those that the student has not touched.
  [[nodiscard]] Changes update(const Course& course) const;
  /// Keeps a file of ours up to date in the workspace, unless the student has made it their own.
  void offer(const std::string& name, const std::string& text) const;
  /// Hands the exercise out again. Returns where the old files are kept, if any had been edited.
  [[nodiscard]] std::optional<fs::path> reset(const Exercise& exercise) const;

 private:
  /// Saves the progress together with the files that `change` adds to the batch.
  void change_together(const std::function<void(Progress&, FileBatch&)>& change) const;
  void hand_out(const Exercise& exercise, ExerciseProgress& progress, FileBatch& batch,
                Changes& changes) const;

  fs::path root_;
  Warn warn_;
};

/// Line ends do not count as an edit: git and editors change them unasked.
std::string source_digest(const std::string& text);

}  // namespace cltutor
