#pragma once

#include "classroom/grades/settings.hpp"
#include "classroom/grading/workers.hpp"
#include "cli/command_line.hpp"

namespace cltutor::cli {

/// The options that go over a settings file.
struct SettingsOptions {
  std::string file;
  std::vector<std::string> exercises;
  std::string device;
  std::optional<std::uint64_t> seed;
  bool no_timing = false;
  bool timing = false;
  std::string assignment;
  std::optional<bool> releases_hidden;

  void declare(Options& options);
  /// Makes the tasks of --assignment, or else of `remembered`, the course. It comes before the
  /// rest.
  void enter_assignment(Context& context, const Choices& remembered = {}) const;
  [[nodiscard]] Choices choices(Context& context) const;
  /// The settings of `from`, if that is not empty, with these options over them.
  [[nodiscard]] Settings over(Context& context, const fs::path& from) const;
};

void declare_exercises(Options& options, std::vector<std::string>& ids);
void declare_hints(Options& options, std::optional<std::size_t>& kept);
void declare_no_sandbox(Options& options, bool& no_sandbox);

/// Refuses a folder whose grading has not ended.
Gradebook finished_gradebook(const std::string& folder);

/// The student with that id, or else the only one who answers to `name`.
const Student& student_named(std::span<const Student> students, const std::string& name);

/// Says nothing if there are no lines.
void say_list(Context& context, const std::string& title, const std::vector<std::string>& lines);

/// For each failed exercise, the command that meets its first error again. It holds the seed of
/// that one case, which tells nothing of the others if the class's seed is private.
std::vector<std::string> replay_commands(const Gradebook& book, const Student& student,
                                         const Store& store, const Ledger& ledger);

/// Says what is going on, and after each result how long the rest will take.
Listener progress_listener(Context& context, std::size_t jobs);

/// Refuses a folder that has anything in it.
void require_empty(const fs::path& folder);

// Each adds the commands of its file.
void add_pack_commands(CommandLine& line);
void add_assign_command(CommandLine& line);
void add_grade_commands(CommandLine& line);
void add_appeal_command(CommandLine& line);
void add_history_command(CommandLine& line);
void add_export_command(CommandLine& line);
void add_autograde_command(CommandLine& line);

}  // namespace cltutor::cli
