#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "course/variant.hpp"
#include "render/json.hpp"

namespace cltutor::cli {
namespace {

using Tone = Style::Tone;

std::string course_json(const Course& course, Progress& progress) {
  OrderedJson exercises = OrderedJson::array();
  for (const Exercise& each : course.exercises()) {
    const bool is_whole = each.points == std::round(each.points);
    exercises.push_back(
        {{"id", each.id},
         {"lesson", each.lesson},
         {"title", each.title},
         {"points", is_whole ? OrderedJson(std::llround(each.points)) : OrderedJson(each.points)},
         {"state", name_of(progress[each.id].state)},
         {"skeleton", each.folder},
         {"solution", each.solution_folder}});
  }
  return json_text({{"exercises", exercises}});
}

/// Scripts are not asked.
bool confirm(Context& context, const std::string& question) {
  if (context.globals().yes || isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return true;
  context.say(question + " [y/N] ");
  std::string answer;
  std::getline(std::cin, answer);
  return lower_case(trim(answer)).starts_with('y');
}

struct List {
  std::string json;

  void declare(Options& options) { options.json(json); }

  int run(Context& context) const {
    constexpr std::array tones{Tone::dim, Tone::bad, Tone::warning, Tone::good};
    Progress progress = context.workspace().progress();
    if (!json.empty()) deliver(json, course_json(context.course(), progress));
    if (is_standard_output(json)) return passed;

    const Style& style = context.style();
    std::string text;
    std::string lesson;
    std::size_t done = 0;
    for (const Exercise& exercise : context.course().exercises()) {
      if (std::exchange(lesson, exercise.lesson) != exercise.lesson)
        text += style.paint(Tone::bold, lesson) + '\n';
      const ExerciseProgress& own = progress[exercise.id];
      done += own.is_done() ? 1 : 0;
      text += fmt::format("  {} {:<18} {}\n",
                          style.paint(tones.at(static_cast<std::size_t>(own.state)),
                                      fmt::format("{:<11}", name_of(own.state))),
                          exercise.id, exercise.title);
    }
    context.say(
        fmt::format("{}\n{} of {} done.\n", text, done, context.course().exercises().size()));
    return passed;
  }
};

struct Hint {
  std::string id;

  void declare(Options& options) { options.id(id); }

  int run(Context& context) const {
    const Exercise& exercise = context.exercise(id);
    const std::size_t count = exercise.hints.size();
    if (count == 0) {
      context.say(fmt::format("This edition of the course has no hints for {}.\n", exercise.id));
      return passed;
    }
    std::size_t shown = 0;
    context.workspace().change_progress([&](Progress& progress) {
      shown = progress[exercise.id].hints_shown =
          std::min(progress[exercise.id].hints_shown + 1, count);
    });
    for (std::size_t i = 0; i < shown; ++i) {
      context.say(context.style().paint(
          Tone::bold, fmt::format("Hint {} of {} for {}", i + 1, count, exercise.id)));
      context.say('\n' +
                  context.style().wrap(own_invocation().runnable(trim(exercise.hints[i])), 2) +
                  '\n');
    }
    if (shown < count) {
      context.say("Ask again for a stronger one.\n");
    } else if (fs::exists(exercise.solution_folder)) {
      context.say(fmt::format("That is all. `{}` shows an answer.\n",
                              own_invocation().command("solution " + exercise.id)));
    } else {
      context.say("That is all.\n");
    }
    return passed;
  }
};

struct Reset {
  std::string id;

  void declare(Options& options) { options.id(id); }

  int run(Context& context) const {
    // In a backup, or a copy under another name, the next exercise is not the one that is meant.
    const fs::path root = context.workspace().root();
    const fs::path here = fs::current_path();
    if (id.empty() && context.exercise_of_folder() == nullptr && here != root &&
        is_within(here, root)) {
      throw Error(
          "this folder belongs to no exercise; say which to start again, as in `cltutor reset ID`");
    }
    const Exercise& exercise = context.exercise(id);
    const std::optional<fs::path> backup = context.workspace().reset(exercise);
    context.say(fmt::format("{} is as it was handed out.\n",
                            shown_path(context.workspace().folder_of(exercise))));
    if (backup) context.say(fmt::format("Your version is kept in {}.\n", shown_path(*backup)));
    return passed;
  }
};

struct Solution {
  std::string id;

  void declare(Options& options) { options.id(id); }

  int run(Context& context) const {
    const Exercise& exercise = context.exercise(id);
    const Submission answer = read_solution(exercise);
    if (!context.workspace().progress()[exercise.id].is_done() &&
        !confirm(context,
                 fmt::format("You have not passed {} yet. Show its solution?", exercise.id))) {
      return passed;
    }
    std::vector<std::string> names{"README.md"};
    for (const auto& [name, text] : answer.files) {
      if (exercise.project || is_project_file(name)) names.push_back(name);
    }
    for (const std::string& name : names) {
      const fs::path file = answer.folder / name;
      context.say(context.style().paint(Tone::bold, shown_path(file)) + "\n\n" + read_source(file) +
                  '\n');
    }
    return passed;
  }
};

struct Init {
  std::string folder;

  void declare(Options& options) { options.app.add_option("DIR", folder)->required(); }

  int run(Context& context) const {
    const Workspace workspace = context.workspace_at(folder);
    if (fs::exists(workspace.root()) && !fs::is_directory(workspace.root())) {
      throw Error("{} is a file; name a folder for the workspace", workspace.root().string());
    }
    context.fill(workspace);
    context.say(
        fmt::format("The exercises are in {}. To start, run\n  {} --workspace {}\nInside that "
                    "folder, the option can be left out.\n",
                    shown_path(workspace.root()), own_invocation().command(""),
                    shell_quote(shown_path(workspace.root()))));
    return passed;
  }
};

struct Update : Plain {
  static int run(Context& context) {
    const Workspace::Changes changes = context.workspace().update(context.course());
    for (const std::string& file : changes.added) context.say(fmt::format("added      {}\n", file));
    for (const std::string& file : changes.refreshed)
      context.say(fmt::format("refreshed  {}\n", file));
    for (const std::string& file : changes.kept) {
      context.say(fmt::format("kept       {} (you have edited it; `{}` gets the new one)\n", file,
                              own_invocation().command("reset " + file.substr(0, file.find('/')))));
    }
    for (const std::string& file : changes.held) {
      context.say(fmt::format(
          "kept       {} (the new one does not fit the source that you have edited)\n", file));
    }
    context.fill(context.workspace());
    context.say("The workspace is up to date.\n");
    return passed;
  }
};

}  // namespace

void add_workspace_commands(CommandLine& line) {
  line.add<List>("list", "Show the exercises and your progress");
  line.add<Hint>("hint", "Show the next hint");
  line.add<Solution>("solution", "Show the solution and why it works");
  line.add<Reset>("reset", "Start an exercise again; your version is kept");
  line.add<Init>("init", "Make a workspace in a folder of your choice");
  line.add<Update>("update", "Refresh the skeletons that you have not touched");
}

}  // namespace cltutor::cli
