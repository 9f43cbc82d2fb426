#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/verify/leaks.hpp"
#include "cli/verify/templates.hpp"
#include "cli/verify/verify.hpp"
#include "course/new_exercise.hpp"

namespace cltutor::cli {
namespace {

void verify_mutants(const Verifier& verifier, const std::vector<const Exercise*>& exercises,
                    std::uint64_t seed, std::size_t sample) {
  struct Entry {
    const Exercise* exercise;
    Mutant mutant;
    std::string lot;
  };
  std::vector<Entry> entries;
  for (const Exercise* const exercise : exercises) {
    for (Mutant& mutant : mutants_of(read_solution(*exercise))) {
      const std::string lot =
          digest(fmt::format("{} {} {} {}", seed, exercise->id, mutant.line, mutant.becomes));
      entries.push_back({exercise, std::move(mutant), lot});
    }
  }
  if (sample != 0 && sample < entries.size()) {
    std::ranges::sort(entries, {}, &Entry::lot);
    entries.resize(sample);
  }
  for (const Entry& entry : entries) verifier.verify_mutant(*entry.exercise, entry.mutant);
}

struct New {
  std::string id;
  std::string lesson = "extra";
  bool is_template = false;

  void declare(Options& options) {
    options.app.add_option("ID", id, "Its name, such as saxpy")->required();
    options.app.add_option("--lesson", lesson, "Its lesson's folder; extra by default");
    options.app.add_flag("--template", is_template, "One with a variant for each student");
  }

  int run(Context& context) const {
    const fs::path course = context.course_root();
    if (is_template) {
      const fs::path folder = make_template(context.kit().root / "template", course, lesson, id);
      context.say(fmt::format("Template: {}\n", shown_path(folder)));
    } else {
      const fs::path folder = make_exercise(context.kit().root / "template", course, lesson, id);
      context.say(fmt::format("Task:     {}\nSolution: {}\n", shown_path(folder),
                              shown_path(read_exercise(folder).solution_folder)));
    }
    context.say(fmt::format(
        "\nIt passes as it stands. Change it step by step, as {} describes, and run\n  {}\n",
        shown_path(context.kit().root / "docs/authoring.md"),
        own_invocation().command("verify " + id)));
    return passed;
  }
};

struct Verify {
  std::string id;
  std::string device;
  std::uint64_t seed = 1;
  std::vector<std::string> stages;
  std::vector<std::string> folders;
  std::size_t sample = 0;
  std::size_t draws = TemplateSample{}.draws;
  std::string keep;
  bool mutate = false;
  bool record = false;

  void declare(Options& options) {
    options.id(id, "The exercise or the template; by default all");
    options.device(device);
    options.seed(seed);
    options.stages(stages);
    CLI::App& app = options.app;
    app.add_flag("--mutate", mutate, "Check that small changes to solutions are caught");
    app.add_option("--sample", sample,
                   "Only this many mutants, or variants of each exercise, chosen by --seed");
    app.add_option("--draws", draws, "How many variants of a template; 3 by default")
        ->check(CLI::Range(1, 10000).description(""));
    app.add_option("--keep", keep, "Leave those in this folder, each as a course");
    app.add_option("--variants", folders, "Only these folders with a variant.toml")
        ->excludes("--mutate");
    app.add_flag("--record", record, "Store this GPU's times of skeletons and solutions")
        ->excludes("--mutate", "--variants");
  }

  [[nodiscard]] std::vector<Template> templates_to_verify(const Context& context) const {
    const bool is_for_exercises = mutate || record || !folders.empty();
    std::vector<Template> templates;
    if (std::optional<Template> named = find_template(context.course_root(), id)) {
      if (is_for_exercises)
        throw Error("that option is not for a template. Use it on a draw that --keep has left.");
      templates.push_back(std::move(*named));
    } else if (id.empty() && !is_for_exercises) {
      for (const fs::path& folder : template_folders(context.course_root()))
        templates.emplace_back(folder);
    }
    return templates;
  }

  int run(Context& context) const {
    std::vector<const Exercise*> exercises;
    const std::vector<Template> templates = templates_to_verify(context);
    if (id.empty() && (templates.empty() || Course::has_exercises(context.course_root()))) {
      for (const Exercise& each : context.course().exercises()) exercises.push_back(&each);
    } else if (templates.empty()) {
      exercises = {&context.exercise(id)};
    }
    if (!folders.empty() && id.empty()) {
      throw Error(
          "say which exercise the variants are of, as in `cltutor verify ID --variants FOLDER`");
    }

    CheckOptions options = context.check_options(device);
    options.seed = seed;
    options.stages = stages_named(stages);
    if (mutate && stages.empty()) options.stages.erase(Stage::timing);
    std::array<std::size_t, 3> counts{};
    const auto show = [&](const Claim& claim) {
      constexpr std::array labels{"ok      ", "BROKEN  ", "untested"};
      constexpr std::array tones{Style::Tone::good, Style::Tone::bad, Style::Tone::warning};
      const auto result = static_cast<std::size_t>(claim.result);
      ++counts.at(result);
      context.say(fmt::format("{} {}: {}\n",
                              context.style().paint(tones.at(result), labels.at(result)),
                              claim.subject, printable(claim.detail)));
    };
    const Verifier verifier(context.builder(), options, show);

    if (mutate) {
      verify_mutants(verifier, exercises, seed, sample);
    } else if (!folders.empty()) {
      std::vector<Variant> variants;
      variants.reserve(folders.size());
      for (const std::string& folder : folders) {
        variants.push_back(read_variant(*exercises[0], fs::weakly_canonical(folder)));
      }
      verifier.verify_variants(*exercises[0], std::move(variants), sample);
    } else {
      for (const Exercise* const exercise : exercises) {
        record ? verifier.record(*exercise) : verifier.verify(*exercise, sample);
      }
      for (const Template& each : templates) {
        verify_template(context.builder(), options, each,
                        {draws, sample, keep.empty() ? "" : fs::absolute(keep)}, show);
      }
      if (!record && !exercises.empty()) {
        std::ranges::for_each(find_shipped_answers(context.kit(), context.course(), exercises),
                              show);
        verify_skeletons_elsewhere(context.builder(), options, context.course(), exercises, show);
      }
    }
    const auto [held, broken, untested] = counts;
    context.say(fmt::format("\n{} passed, {} failed, {} skipped\n", held, broken, untested));
    return broken > 0 ? not_passed : untested > 0 ? incomplete : passed;
  }
};

}  // namespace

void add_author_commands(CommandLine& line) {
  line.add<New>("new", "Start an exercise of your own");
  line.add<Verify>("verify", "Prove that exercises and grader agree");
}

}  // namespace cltutor::cli
