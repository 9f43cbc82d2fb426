#pragma once

#include <cstdio>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "course/workspace.hpp"
#include "execute/check.hpp"
#include "render/view.hpp"

namespace cltutor::cli {

enum ExitStatus : int { passed = 0, not_passed = 1, wrong_usage = 2, incomplete = 3 };

ExitStatus exit_status(Verdict verdict);

/// The options that every command takes.
struct GlobalOptions {
  std::string course;
  std::string workspace;
  bool yes = false;
  std::vector<std::string> words;  ///< All of them as they were typed, without the program's name.
};

/// What commands share. Each part is set up when it is first asked for.
class Context {
 public:
  /// With `output_is_taken`, a file format goes to standard output.
  Context(GlobalOptions globals, bool output_is_taken);
  ~Context() { show_step(""); }

  [[nodiscard]] const GlobalOptions& globals() const { return globals_; }
  [[nodiscard]] View view() const {
    return {.style = style_, .explanations = kit_.explanations(), .workbench = kit_.workbench()};
  }
  [[nodiscard]] const Style& style() const { return style_; }
  [[nodiscard]] const Kit& kit() const { return kit_; }
  /// The one named by --course, a student's assignment that we are in, or the kit's.
  [[nodiscard]] fs::path course_root() const;
  const Course& course();
  /// From now on, in the place of that one.
  void use(Course course) { course_ = std::move(course); }
  const Builder& builder();

  /// The one named by --workspace or CLTUTOR_WORKSPACE, the one that we are in, or the course's.
  Workspace workspace();
  Workspace workspace_at(const fs::path& root);

  /// Hands out the exercises that the workspace lacks, and tells editors how they compile.
  void fill(const Workspace& workspace);

  /// The one that is named, the one whose folder we are in, or the first that is not done.
  const Exercise& exercise(const std::string& id, const std::string& from = "");
  /// The one in or below whose folder we are, or the folder of --from is. Null if there is none.
  const Exercise* exercise_of_folder(const std::string& from = "");
  /// Null when all are done.
  const Exercise* next_exercise();

  /// Chooses the device, once. Whoever is about to use it should keep the `Listing::lister`.
  std::unique_ptr<Supervised> settle_device(const std::string& selector);
  CheckOptions check_options(const std::string& device);

  /// For people. It goes to standard error where a file format has standard output.
  void say(std::string_view text);
  void warn(std::string_view text);
  /// What is going on, in a line that overwrites itself. Only on a terminal.
  void show_step(const std::string& step);

 private:
  GlobalOptions globals_;
  std::FILE* for_people_;
  Kit kit_;
  Style style_;
  std::optional<Course> course_;
  std::optional<Builder> builder_;
  std::optional<Device> device_;
  std::recursive_mutex step_mutex_;
  bool step_is_shown_ = false;
};

bool is_standard_output(const std::string& target);

/// Writes to where an option such as --json says, if it is given.
void deliver(const std::string& target, const std::string& content);

/// Relative to the current folder if it lies below that.
std::string shown_path(const fs::path& path);

}  // namespace cltutor::cli
