#include <nlohmann/json.hpp>

#include <charconv>
#include <thread>

#include "base/background.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "course/variant.hpp"
#include "execute/inspect.hpp"
#include "execute/progress.hpp"
#include "render/html.hpp"
#include "render/json.hpp"
#include "render/terminal.hpp"

namespace cltutor::cli {
namespace {

/// Which code is run, and on what.
struct Chosen {
  std::string id;
  std::string from;
  bool solution = false;
  std::string device;
  std::uint64_t seed = 1;

  void declare(Options& options, bool offers_other_code = true) {
    options.id(id);
    options.device(device);
    options.seed(seed);
    if (!offers_other_code) return;
    options.app.add_option("--from", from, "A folder with host.cpp and kernel.cl")
        ->excludes(options.app.add_flag("--solution", solution, "Use the course's solution"));
  }

  [[nodiscard]] bool is_in_workspace() const { return from.empty() && !solution; }

  Submission submission(Context& context, const Exercise& exercise) const {
    if (exercise.has_samples && seed != CheckOptions{}.seed)
      throw Error("`{}` comes with samples, whose inputs are fixed, so --seed cannot change them",
                  exercise.id);
    if (!is_in_workspace())
      return solution ? read_solution(exercise) : read_submission(from, exercise);
    context.fill(context.workspace());
    return read_submission(context.workspace().folder_of(exercise), exercise);
  }

  CheckOptions options(Context& context) const {
    CheckOptions chosen = context.check_options(device);
    chosen.seed = seed;
    return chosen;
  }

  [[nodiscard]] View view(const Context& context) const {
    View own = context.view();
    own.source_options = (solution ? " --solution" : "") +
                         (from.empty() ? "" : " --from " + shell_quote(from)) +
                         (device.empty() ? "" : " --device " + shell_quote(device));
    return own;
  }
};

/// How a report is shown.
struct Showing {
  std::string format = "text";
  std::string html;
  bool verbose = false;

  void declare(Options& options) {
    options.app.add_option("--format", format, "text, or gcc for lines that editors understand")
        ->transform(CLI::IsMember({"text", "gcc"}, CLI::ignore_case).description(""));
    options.output("--html", html, {Format::html}, "Write a page with pictures to this file");
    options.app.add_flag("-v,--verbose", verbose, "Show the modelled traffic of every line");
  }

  [[nodiscard]] bool is_for_people() const { return format == "text"; }

  /// The report's files lie in `folder`.
  void show(Context& context, const Report& report, const View& view, const fs::path& folder,
            const std::optional<Finding>& shown = {}) const {
    context.say(is_for_people() ? format_report(report, view, verbose, shown)
                                : format_as_gcc(report, view, folder));
  }
};

void say_what_is_next(Context& context, const Exercise& exercise, const Submission& submission,
                      const Report& report) {
  const std::string& first = report.findings.front().place.file;
  const fs::path chapter = context.course().root() / "lessons" / exercise.lesson / "README.md";
  context.say(fs::exists(chapter) ? fmt::format("\nRead:  {}\n", shown_path(chapter)) : "\n");
  context.say(fmt::format("Task:  {}\n", shown_path(submission.folder / "README.md")));
  // Where no line is to blame, it is the files that have a gap.
  for (const auto& [name, text] : submission.files) {
    const bool is_meant =
        submission.files.contains(first) ? name == first : contains(text, "BEGIN YOUR CODE");
    if (is_meant) context.say(fmt::format("Edit:  {}\n", shown_path(submission.folder / name)));
  }
  if (!exercise.hints.empty())
    context.say(fmt::format("Stuck? {}\n", own_invocation().command("hint " + exercise.id)));
}

struct CheckCommand {
  Chosen subject;
  Showing showing;
  std::vector<std::string> stages;
  std::string profile = Profile{}.name;
  std::string json;
  std::string on = "local";
  std::vector<std::string> slurm_options;

  void declare(Options& options) {
    subject.declare(options);
    showing.declare(options);
    options.stages(stages);
    options.profile(profile);
    options.json(json);
    options.cluster(on, slurm_options);
  }

  int run(Context& context) const {
    const Exercise& exercise = context.exercise(subject.id, subject.from);
    if (on == "slurm") run_on_slurm(context);
    return exit_status(check(context, exercise));
  }

  [[noreturn]] void run_on_slurm(const Context& context) const {
    std::vector<std::string> words{"srun", "--device", subject.device};
    for (const std::string& option : slurm_options) words.push_back("--slurm=" + option);
    words.emplace_back("--");
    const std::vector<std::string>& typed = context.globals().words;
    for (auto word = typed.begin(); word != typed.end(); ++word) {
      if (*word == "--on" || *word == "--slurm") {
        ++word;
      } else if (!word->starts_with("--on=") && !word->starts_with("--slurm=")) {
        words.push_back(*word);
      }
    }
    hand_over(context, class_program, words);
  }

  Verdict check(Context& context, const Exercise& exercise) const {
    const Submission submission = subject.submission(context, exercise);
    const View view = subject.view(context);
    const std::set<Stage> asked = stages_named(stages);
    const Profile model = profile_named(profile);
    // The compiler need not wait for the drivers to list their devices.
    Background<Builder::Program> host([&, &builder = context.builder()](const std::stop_token&) {
      return builder.runner(exercise, submission);
    });
    const std::unique_ptr<Supervised> keeps_driver_awake = context.settle_device(subject.device);
    CheckOptions options = subject.options(context);
    options.stages = asked;
    options.profile = model;
    options.is_awaited = true;
    options.host_program = [&] { return host.get(); };
    options.locates_commands = !showing.html.empty() || !json.empty();
    std::optional<Finding> shown;
    if (showing.is_for_people()) {
      options.on_first_error = [&](const Finding& finding) {
        shown = finding;
        context.say(
            format_finding(finding, {.exercise = exercise.id, .sources = submission.files}, view));
      };
    }
    Check checked(context.builder(), exercise, submission, options);
    checked.time();
    const Report report = checked.report();
    showing.show(context, report, view, shown_path(fs::absolute(submission.folder)), shown);
    if (!json.empty()) deliver(json, json_text(report_json(report, view)));
    if (subject.is_in_workspace())
      conclude(context, exercise, submission, report, checked.evidence().picture);
    if (!showing.html.empty()) {
      context.show_step("recording the findings");
      const std::string page = to_html(report, view, checked.evidence(), [&](const Sight& sight) {
        return checked.footage(sight, report_recording_bytes);
      });
      context.show_step("");
      deliver(showing.html, page);
    }
    return report.verdict;
  }

  void conclude(Context& context, const Exercise& exercise, const Submission& submission,
                const Report& report, const std::string& picture) const {
    // Stages that were left out on purpose prove nothing.
    const bool is_partial = report.verdict == Verdict::incomplete && !stages.empty();
    if (!is_partial) note_verdict(context.workspace(), submission, report);
    const fs::path file = context.workspace().root() / "pictures" / (exercise.id + ".png");
    if (!picture.empty()) write_file(file, picture);
    if (!showing.is_for_people()) return;
    if (!picture.empty())
      context.say(fmt::format("Your result as a picture: {}\n", shown_path(file)));
    if (report.verdict == Verdict::fail) say_what_is_next(context, exercise, submission, report);
    if (report.verdict != Verdict::incomplete || is_partial) return;
    context.say(
        own_invocation().runnable("You may go on; this one is marked as provisional. `cltutor "
                                  "doctor` says what is missing.\n"));
  }
};

void announce(Context& context, const Exercise& exercise) {
  context.say(context.style().paint(Style::Tone::bold, fmt::format("Next: {}", exercise.title)) +
              "\n\n");
}

/// The content of the sources, or the reason why there is none. Comparing content is the one way
/// to see a save that works on WSL and on network disks, whose notices and clocks cannot be
/// trusted.
std::string snapshot(const fs::path& folder, const Exercise& exercise) {
  try {
    return read_submission(folder, exercise).fingerprint();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void wait_for_save(const fs::path& folder, const Exercise& exercise, const std::string& checked) {
  // An editor may save in several steps, so wait until two looks agree.
  for (std::string before = checked;;) {
    std::this_thread::sleep_for(save_look_interval);
    throw_if_interrupted();
    const std::string now = snapshot(folder, exercise);
    if (now != checked && now == before) return;
    before = now;
  }
}

struct Next : Plain {
  static int run(Context& context) {
    const Workspace workspace = context.workspace();
    if (!workspace.exists()) {
      context.say(
          fmt::format("Your copy of the exercises is in {}.\n", shown_path(workspace.root())));
    }
    context.fill(workspace);
    while (const Exercise* const exercise = context.next_exercise()) {
      announce(context, *exercise);
      if (CheckCommand{}.check(context, *exercise) == Verdict::fail) return not_passed;
      context.say("\n");
    }
    context.say("Every exercise is done.\n");
    return passed;
  }
};

struct Watch {
  CheckCommand checking;

  void declare(Options& options) {
    checking.subject.declare(options, false);
    checking.showing.declare(options);
  }

  int run(Context& context) const {
    context.fill(context.workspace());
    // A missing device is no reason to wait for a save.
    context.settle_device(checking.subject.device);
    const bool is_chosen = !checking.subject.id.empty() || context.exercise_of_folder() != nullptr;
    const Exercise* exercise =
        is_chosen ? &context.exercise(checking.subject.id) : context.next_exercise();
    while (exercise != nullptr) {
      const fs::path folder = context.workspace().folder_of(*exercise);
      const std::string checked = snapshot(folder, *exercise);
      Verdict verdict = Verdict::fail;
      try {
        verdict = checking.check(context, *exercise);
      } catch (const Error& error) {
        context.warn(error.what());
      }
      // A project that passes may still get faster.
      if (verdict != Verdict::fail && !is_chosen && !exercise->project) {
        exercise = context.next_exercise();
        context.say("\n");
        if (exercise != nullptr) announce(context, *exercise);
        continue;
      }
      context.say(
          fmt::format("\nWatching {}. Save to check again; Ctrl-C ends.\n", shown_path(folder)));
      wait_for_save(folder, *exercise, checked);
      context.say(context.style().colour ? "\x1b[H\x1b[2J" : "\n");
    }
    context.say("Every exercise is done.\n");
    return passed;
  }
};

struct RunCommand {
  Chosen subject;
  std::string size;
  std::string picture;
  bool debug = false;
  bool simulate = false;

  void declare(Options& options) {
    subject.declare(options);
    options.app.add_option("--size", size, "Such as 1000, or 33x17");
    options.output("--picture", picture, {Format::png}, "Draw the result into this PNG file");
    options.app.add_flag("--debug", debug, "Run in gdb");
    options.app.add_flag("--simulate", simulate, "Run in the simulator, with all its checks");
  }

  int run(Context& context) const {
    const Exercise& exercise = context.exercise(subject.id, subject.from);
    const ScratchFolder scratch;
    const RunOptions one{
        .sizes = size.empty() ? exercise.small_cases.front() : parse_sizes(exercise, size),
        .simulate = simulate,
        .debug = debug,
        .picture = picture.empty() ? "" : scratch.path() / "picture.png"};
    const Submission submission = subject.submission(context, exercise);
    const CheckOptions options = subject.options(context);
    context.say(fmt::format("{} with {}, seed {}, on {}\n", exercise.id, describe(one.sizes),
                            options.seed, simulate ? "the simulator" : options.device.name));
    const Report report = run_one_case(context.builder(), exercise, submission, options, one);
    context.say("\n");
    for (const Finding& finding : report.findings)
      context.say(format_finding(finding, report, subject.view(context)));
    if (!picture.empty() && fs::exists(one.picture)) {
      deliver(picture, read_file(one.picture));
    } else if (!picture.empty()) {
      context.warn("there is no picture: this exercise draws none, or the function did not return");
    }
    if (report.verdict == Verdict::fail) return not_passed;
    context.say("The result is right for this one input.\n");
    return passed;
  }
};

struct Inspect {
  std::vector<std::string> program;
  Showing showing;
  std::string profile = Profile{}.name;
  std::string json;
  LaunchChoice chosen;
  std::string launches;
  bool passes_status_on = false;

  void declare(Options& options) {
    showing.declare(options);
    options.profile(profile);
    options.json(json);
    options.app.add_option("--kernel", chosen.kernel,
                           "Look for races and count traffic only in this kernel");
    options.app.add_option("--launches", launches,
                           "And only in these launches, such as 1, 3-5 or 10-");
    options.app.add_flag("--exit-status", passes_status_on,
                         "If nothing fails, exit with the program's own status");
    options.app.add_option("PROGRAM", program, "After --, the program and its arguments")
        ->required();
  }

  void choose_launches() {
    const char* const end = launches.data() + launches.size();
    auto [rest, error] = std::from_chars(launches.data(), end, chosen.first);
    if (rest == end) chosen.last = chosen.first;
    if (*rest == '-') rest = std::from_chars(rest + 1, end, chosen.last).ptr;
    if (error != std::errc() || rest != end || chosen.first == 0 || chosen.last < chosen.first)
      throw Error(
          "--launches takes a number or a range, such as 1, 3-5 or 10-, and not `{}`. The first "
          "launch is 1.",
          launches);
  }

  int run(Context& context) {
    if (!launches.empty()) choose_launches();
    const bool keeps_output_clear =
        is_standard_output(json) || is_standard_output(showing.html) || !showing.is_for_people();
    const Inspection inspection =
        inspect_program(context.kit(), {program, profile_named(profile), chosen, keeps_output_clear,
                                        [&](const std::string& text) { context.warn(text); },
                                        !showing.html.empty()});
    const Report& report = inspection.report;
    if (showing.is_for_people()) context.say("\n");
    showing.verbose = true;
    showing.show(context, report, context.view(), "");
    if (!json.empty()) deliver(json, json_text(report_json(report)));
    if (!showing.html.empty()) {
      deliver(showing.html, to_html(report, context.view(), inspection.evidence,
                                    [&](const Sight& sight) { return inspection.footage(sight); }));
    }
    return passes_status_on && report.verdict != Verdict::fail && inspection.exit_status != 0
               ? inspection.exit_status
               : exit_status(report.verdict);
  }
};

struct ReportCommand {
  std::string file;
  Showing showing;

  void declare(Options& options) {
    options.app.add_option("FILE", file, "What --json wrote, or a class's result or feedback")
        ->required();
    showing.declare(options);
  }

  int run(Context& context) {
    const std::string text = read_file(file == "-" ? "/dev/stdin" : file);
    std::vector<Report> reports;
    try {
      reports = reports_in(text);
    } catch (const Error& error) {
      throw Error("{} is no report that can be shown: {}", file, error.what());
    }
    if (reports.size() > 1 && !showing.html.empty())
      throw Error("--html takes one report, and {} has {}", file, reports.size());
    Verdict worst = Verdict::pass;
    for (const Report& report : reports) {
      showing.verbose |= report.exercise.empty();
      showing.show(context, report, context.view(), "");
      if (!showing.html.empty()) deliver(showing.html, to_html(report, context.view()));
      if (worst != Verdict::fail && report.verdict != Verdict::pass) worst = report.verdict;
    }
    return exit_status(worst);
  }
};

}  // namespace

void add_check_commands(CommandLine& line) {
  line.add<Next>("", "");
  line.add<CheckCommand>("check", "Check one submission");
  line.add<Watch>("watch", "Check again after every save");
  line.add<RunCommand>("run", "Run one input and show what your code prints");
  line.add<Inspect>("inspect", "Find mistakes and count traffic in any OpenCL program");
  line.add<ReportCommand>("report", "Show a report that was stored as JSON");
}

}  // namespace cltutor::cli
