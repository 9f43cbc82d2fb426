#pragma once

#include "course/submission.hpp"
#include "course/workspace.hpp"

/// An exercise's files in the workspace, which another editor may change at any time.
namespace cltutor::workbench {

struct DeskFile {
  std::string text{};
  std::string version{};  ///< Empty if there is no such file, or it cannot be read.
  std::string problem{};  ///< Why it cannot be edited here.

  bool operator==(const DeskFile&) const = default;
};
using DeskFiles = std::map<std::string, DeskFile>;

struct Edit {
  std::string name;
  std::string text;
  std::string base;  ///< The version that it was made from.
};

class Desk {
 public:
  Desk(const Workspace& workspace, const Exercise& exercise)
      : workspace_(workspace), exercise_(exercise), folder_(workspace.folder_of(exercise)) {}

  [[nodiscard]] DeskFiles files() const;
  /// Throws if one of them is a link that leads out of the workspace.
  [[nodiscard]] Submission submission() const;

  /// Writes all or none. Returns the names of those that have changed since their `base`.
  [[nodiscard]] std::vector<std::string> save(std::span<const Edit> edits) const;
  /// Puts texts that are about to be given up into a new folder of backups, and returns that.
  [[nodiscard]] fs::path keep(std::span<const Edit> texts) const;

 private:
  [[nodiscard]] bool is_source(const std::string& name) const;
  void require_source(const std::string& name) const;
  /// Of a source, with all links followed.
  [[nodiscard]] fs::path path_of(const std::string& name) const;
  [[nodiscard]] DeskFile file(const std::string& name) const;

  const Workspace& workspace_;
  const Exercise& exercise_;
  fs::path folder_;
};

}  // namespace cltutor::workbench
