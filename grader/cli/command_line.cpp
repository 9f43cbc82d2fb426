#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/main.hpp"

namespace cltutor::cli {
namespace {

/// Leaves all of its options, --help too, to the other program.
template <const char* const& Program>
struct HandOver {
  static void declare(Options& options) {
    options.app.allow_extras()->fallthrough(false)->set_help_flag();
  }
  static int run(Context& context) { hand_over(context, Program, context.globals().words); }
};

/// As the user has started us, or just "cltutor" where that leads to the same.
std::string program_as_typed(const std::string& typed) {
  const std::optional<fs::path> on_path = find_program("cltutor");
  std::error_code missing;
  if (on_path && fs::equivalent(*on_path, typed, missing)) return "cltutor";
  const bool is_helper = typed.ends_with(class_program) || typed.ends_with(workbench_program);
  return shell_quote(is_helper ? typed.substr(0, typed.rfind('-')) : typed);
}

}  // namespace

CLI::Option* Options::output(const char* name, std::string& target, Formats formats,
                             const char* about) {
  outputs_.emplace_back(name, &target, std::move(formats));
  return app.add_option(name, target, about);
}

CLI::Option* Options::list(const char* name, std::vector<std::string>& values, const char* about) {
  return app.add_option(name, values, about)->delimiter(',')->allow_extra_args(false);
}

void Options::id(std::string& exercise, const char* about) {
  app.add_option("ID", exercise, about);
}

void Options::device(std::string& selector) {
  app.add_option("--device", selector,
                 "cpu, gpu, an index or part of a name; by default a GPU if there is one");
}

void Options::seed(std::uint64_t& seed) {
  app.add_option("--seed", seed, "For the random inputs; 1 by default")
      ->check(CLI::NonNegativeNumber.description(""));
}

void Options::stages(std::vector<std::string>& names) {
  list("--stages", names, "Only these, of safety,results,traffic,timing");
}

void Options::profile(std::string& name) {
  app.add_option("--profile", name, "The modelled GPU: lanes32 or lanes64");
}

void Options::json(std::string& target) {
  output("--json", target, {Format::json}, "Write JSON to this file, or with - to standard output");
}

void Options::cluster(std::string& on, std::vector<std::string>& slurm_options) {
  app.add_option("--on", on, "Where to run: local or slurm")
      ->transform(CLI::IsMember({"local", "slurm"}, CLI::ignore_case).description(""));
  app.add_option("--slurm", slurm_options, "One option for Slurm, as in --slurm=--partition=gpu")
      ->allow_extra_args(false);
}

bool Options::check_outputs() const {
  int piped = 0;
  for (const auto& [name, target, formats] : outputs_) {
    require_replaceable(name, *target, formats);
    piped += is_standard_output(*target) ? 1 : 0;
  }
  if (piped > 1) throw Error("only one format can go to standard output; name a file for the rest");
  return piped == 1;
}

CommandLine::CommandLine() {
  app_.set_version_flag("--version", version());
  app_.footer(
      "With no command: checks the next exercise that is not done.\n"
      "Exit status: 0 passed, 1 not passed, 2 wrong usage or broken set-up, 3 incomplete.");
  app_.require_subcommand(0, 1);
  app_.fallthrough();
  app_.add_option("--workspace", globals_.workspace, "The folder with your copy of the exercises")
      ->envname("CLTUTOR_WORKSPACE");
  app_.add_option("--course", globals_.course, "A folder with exercises/ and solutions/")
      ->envname("CLTUTOR_COURSE");
  app_.add_flag("-y,--yes", globals_.yes, "Do not ask");
}

Options& CommandLine::add(const std::string& name, const std::string& about, Action action) {
  CLI::App& command = name.empty() ? app_ : *app_.add_subcommand(name, about);
  if (!name.empty() && about.empty()) command.group("");
  std::pair entry(Options(command), std::move(action));
  return commands_.emplace(name, std::move(entry)).first->second.first;
}

int CommandLine::run(std::vector<std::string> words) {
  globals_.words = words;
  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    app_.parse(words);
  } catch (const CLI::ExtrasError&) {
    const std::string word = app_.remaining(true).at(0);
    if (!app_.get_subcommands().empty() || word.starts_with('-'))
      throw Error("`{}` does not belong here; --help lists what does", word);
    std::vector<std::string> names;
    for (const CLI::App* const each : app_.get_subcommands({})) names.push_back(each->get_name());
    throw Error("there is no command `{}`. Did you mean `{}`?", word, nearest(word, names));
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? passed : wrong_usage;
  }
  for (const auto& [option, value, variable] :
       {std::tuple("--course", globals_.course, "CLTUTOR_COURSE"),
        {"--workspace", globals_.workspace, "CLTUTOR_WORKSPACE"}}) {
    if (value != environment(variable))
      own_invocation().options += fmt::format(" {} {}", option, shell_quote(value));
  }
  const std::vector<CLI::App*> chosen = app_.get_subcommands();
  const auto command = commands_.find(chosen.empty() ? "" : chosen[0]->get_name());
  if (command == commands_.end()) throw Error("name a command; --help lists them");
  Context context(globals_, command->second.first.check_outputs());
  return command->second.second(context);
}

std::set<Stage> stages_named(const std::vector<std::string>& names) {
  std::set<Stage> stages{Stage::build};
  for (const std::string& name : names) {
    const auto* const found = std::ranges::find(stage_names, lower_case(trim(name)));
    if (found == stage_names.end())
      throw Error("there is no stage `{}`; the stages are {}", name, fmt::join(stage_names, ", "));
    stages.insert(static_cast<Stage>(found - stage_names.begin()));
  }
  return names.empty() ? all_stages : stages;
}

void hand_over(const Context& context, const char* program, std::vector<std::string> words) {
  words.insert(words.begin(), os::own_name());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv(context.kit().program(program).c_str(), pointers.data());
  throw Error(
      "this command is not built yet. Run it through the ./cltutor of the checkout, or run "
      "`scripts/setup{}` there.",
      std::string_view(program) == class_program ? " --for class" : "");
}

void add_learners_commands(CommandLine& line) {
  line.add<HandOver<workbench_program>>("serve", about_serve);
  for (const auto add : {add_check_commands, add_workspace_commands, add_help_commands,
                         add_lab_command, add_quiz_command, add_author_commands})
    add(line);
  for (const auto& [name, about] : class_commands) line.add<HandOver<class_program>>(name, about);
}

int run_program(int count, char** words, void (*add_commands)(CommandLine&)) {
  catch_interrupts();
  try {
    own_invocation().program = program_as_typed(words[0]);
    std::error_code no_such_folder;
    remove_abandoned_scratch(fs::temp_directory_path(no_such_folder));
    CommandLine line;
    add_commands(line);
    return line.run({words + 1, words + count});
  } catch (const Interrupted&) {
    std::fputs("\n", stderr);
    return 130;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cltutor: %s\n", printable(error.what()).c_str());
    return wrong_usage;
  }
}

}  // namespace cltutor::cli
