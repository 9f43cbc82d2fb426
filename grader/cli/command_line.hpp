#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <memory>

#include "cli/context.hpp"
#include "cli/outputs.hpp"

/// A command is a struct that holds its own options. It has `void declare(Options&)`, and
/// `int run(Context&)`, which returns the exit status.
namespace cltutor::cli {

/// Where one command declares its options. Those that several have are here, so that they read
/// alike.
class Options {
 public:
  explicit Options(CLI::App& command) : app(command) {}

  CLI::App& app;

  /// A file that the command writes, or - for standard output.
  CLI::Option* output(const char* name, std::string& target, Formats formats, const char* about);
  /// Values with commas between them.
  CLI::Option* list(const char* name, std::vector<std::string>& values, const char* about);

  void id(std::string& exercise,
          const char* about = "The exercise; by default this folder's, or the next");
  void device(std::string& selector);
  void seed(std::uint64_t& seed);
  void stages(std::vector<std::string>& names);
  void profile(std::string& name);
  void json(std::string& target);
  void cluster(std::string& on, std::vector<std::string>& slurm_options);

  /// Refuses outputs that would destroy something. Returns whether one takes standard output.
  [[nodiscard]] bool check_outputs() const;

 private:
  std::vector<std::tuple<const char*, const std::string*, Formats>> outputs_;
};

class CommandLine {
 public:
  CommandLine();

  /// With no `about`, it is kept out of --help. With no `name`, it runs when none is given.
  template <typename Command>
  void add(const std::string& name, const std::string& about) {
    const auto command = std::make_shared<Command>();
    command->declare(
        add(name, about, [command](Context& context) { return command->run(context); }));
  }

  int run(std::vector<std::string> words);

 private:
  using Action = std::function<int(Context&)>;
  Options& add(const std::string& name, const std::string& about, Action action);

  CLI::App app_{"Learn OpenCL by exercises that tell you what is wrong, and why.", "cltutor"};
  GlobalOptions globals_;
  std::map<std::string, std::pair<Options, Action>> commands_;
};

/// For a command that has no options.
struct Plain {
  void declare(Options& /*options*/) {}
};

std::set<Stage> stages_named(const std::vector<std::string>& names);

// Each adds the commands of its file.
void add_check_commands(CommandLine& line);
void add_workspace_commands(CommandLine& line);
void add_help_commands(CommandLine& line);
void add_lab_command(CommandLine& line);
void add_quiz_command(CommandLine& line);
void add_author_commands(CommandLine& line);

/// The commands for classes need more libraries and more compiling than a learner should wait for.
/// They live in a second program, cltutor-class.
inline const std::map<std::string, std::string> class_commands{
    {"submit", "Pack your work into a zip, to hand in"},
    {"assign", "Give each student of a class tasks of their own"},
    {"grade", "Grade a whole class"},
    {"appeal", "Print commands that replay a student's failures"},
    {"history", "Show each change of a grade, with its reason"},
    {"export", "Write grades, or a grader, for another system"},
    {"autograde", "Grade one student, on a hosted service"},
    {"handout", "Write the students' edition, which has no solutions"},
    {"grade-task", ""}};
inline constexpr const char* class_program = "cltutor-class";
/// The workbench is a third program, so that no other command loads an HTTP library.
inline constexpr const char* workbench_program = "cltutor-workbench";
inline constexpr const char* about_serve = "Work through the course in your browser";

[[noreturn]] void hand_over(const Context& context, const char* program,
                            std::vector<std::string> words);

}  // namespace cltutor::cli
