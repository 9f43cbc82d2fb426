#include <algorithm>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/answers.hpp"
#include "classroom/assigning/owners.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/grading/assignment.hpp"
#include "classroom/grading/history.hpp"
#include "classroom/grading/reception.hpp"
#include "classroom/grading/slurm.hpp"
#include "classroom/intake/names.hpp"
#include "cli/classroom/common.hpp"
#include "execute/run/devices.hpp"
#include "execute/seeds.hpp"

namespace cltutor::cli {
namespace {

/// Such as "--no-timing", without a seed's value.
std::string as_options(const Choices& choices) {
  std::vector<std::string> options;
  for (const auto& [key, value] : choices) {
    if (key == "seed") continue;
    const bool is_flag = key == "timing" || key == "release-hidden";
    const bool is_path = key == "roster" || key == "assignment";
    options.push_back(
        is_flag || value.empty()
            ? (value == "true" ? "--" : "--no-") + key
            : fmt::format("--{} {}", key, shell_quote(is_path ? shown_path(value) : value)));
  }
  return join(options, " ");
}

void show_summary(Context& context, const Gradebook& book, const Store& store) {
  say_list(context, "For your attention", book.attention());
  say_list(context, "Changed since the run before", book.changes);
  const auto final = std::ranges::count_if(book.students, &Student::is_final);
  context.say(fmt::format(
      "\n{} of {} have a final grade.\nGrades:   {}\nOverview: {}\nFeedback: {}\n", final,
      counted(book.students.size(), "student"), shown_path(store.root() / "grades.csv"),
      shown_path(store.root() / "class.html"), shown_path(store.root() / "feedback")));
  if (!book.marks.path.empty())
    context.say(fmt::format("Marks:    {}\n",
                            shown_path((store.root() / book.marks.path).lexically_normal())));
}

/// Against the tasks of another assignment, the stored hand-ins would earn 0, and their marks would
/// count.
void bind_to_assignment(Ledger& ledger, const Tasks& tasks, const Store& store) {
  const auto is_for_these = [&](const Receipt& receipt) {
    return std::ranges::find_first_of(receipt.grades, tasks.set()->ids, {}, &Grade::exercise) !=
           receipt.grades.end();
  };
  const std::string mark = tasks.set()->fingerprint();
  // A ledger that was made again from class.json has no mark.
  const bool has_other_mark = !ledger.assignment.empty() && ledger.assignment != mark;
  if (!ledger.receipts.empty() &&
      (has_other_mark || std::ranges::none_of(ledger.receipts, is_for_these))) {
    throw Error("{} has the grades of another assignment than {}; name a new folder with --out",
                shown_path(store.root()), shown_path(tasks.set()->root));
  }
  ledger.assignment = mark;
}

/// A row that has been emptied takes back what this sheet had in it. One of another sheet does not.
void withdraw_blank_rows(Intake& intake, const fs::path& sheet, Ledger& ledger) {
  std::set<std::string> blank;
  for (const HandIn& row : intake.hand_ins) {
    if (row.entries.empty()) blank.insert(row.people.front().id);
  }
  std::erase_if(ledger.receipts, [&](const Receipt& stored) {
    return stored.input == sheet && blank.contains(stored.people.front().id);
  });
  std::erase_if(intake.hand_ins, [](const HandIn& row) { return row.entries.empty(); });
}

struct GradeCommand {
  std::string submissions;
  std::string out;
  SettingsOptions chosen;
  std::string roster_file;
  std::string reason;
  std::vector<std::string> forgotten;
  std::size_t at_once = 0;
  bool no_roster = false;
  bool new_seed = false;
  bool no_sandbox = false;
  bool regrade = false;
  bool retry = false;
  std::string on = "local";
  std::vector<std::string> slurm_options;

  void declare(Options& options) {
    chosen.declare(options);
    declare_no_sandbox(options, no_sandbox);
    options.cluster(on, slurm_options);
    CLI::App& app = options.app;
    app.add_option("INPUT", submissions,
                   "A folder or a platform's zip of all submissions, or a sheet of answers")
        ->required();
    app.add_option("--out", out, "The folder for grades and feedback")->required();
    app.add_option("--roster", roster_file, "A CSV file of who is in the class");
    app.add_flag("--no-roster", no_roster, "Drop an earlier run's")->excludes("--roster");
    app.add_flag("--new-seed", new_seed, "Draw another private seed")->excludes("--seed");
    app.add_option("--forget", forgotten, "Drop this student's stored hand-in")
        ->allow_extra_args(false);
    app.add_option("--jobs", at_once, "How many at once; by default one for each core")
        ->check(CLI::Range(1, 1024).description(""));
    app.add_option("--reason", reason, "Your words on why grades change; those students see them");
    app.add_flag("--regrade", regrade, "Grade unchanged submissions again");
    app.add_flag("--retry", retry, "Grade those again whose timing was inconclusive");
  }

  /// An option holds for later runs too, until it is given anew or its key in the file changes.
  Settings recall_settings(Context& context, Ledger& ledger) const {
    if (!chosen.file.empty()) {
      ledger.settings = fs::absolute(chosen.file);
    } else if (!ledger.settings.empty()) {
      if (!fs::exists(ledger.settings))
        throw Error("the last run's settings, {}, are gone; name the file with --settings",
                    ledger.settings);
      context.say(fmt::format("The settings are those of the last run, {}.\n",
                              shown_path(ledger.settings)));
    }
    Settings settings = chosen.over(context, ledger.settings);
    std::ranges::copy(slurm_options, std::back_inserter(settings.slurm_options));
    Choices given = chosen.choices(context);
    if (!roster_file.empty() || no_roster)
      given["roster"] = no_roster ? "" : fs::absolute(roster_file);
    if (new_seed) given["seed"] = std::to_string(draw_private_seed());
    std::erase_if(ledger.options, [&](const auto& option) {
      const auto stated = settings.stated.find(option.first);
      return given.contains(option.first) ||
             (stated != settings.stated.end() && stated->second != ledger.stated[option.first]);
    });
    if (const std::string options = as_options(ledger.options); !options.empty())
      context.say(fmt::format("As in the last run: {}\n", options));
    const auto roster = ledger.options.find("roster");
    if (roster != ledger.options.end() && !roster->second.empty() && !fs::exists(roster->second))
      throw Error("the last run's roster, {}, is gone; pass --roster or --no-roster",
                  roster->second);

    ledger.options.insert(given.begin(), given.end());
    ledger.stated = settings.stated;
    apply_choices(settings, ledger.options);
    if (!settings.seed) settings.seed = ledger.seed ? *ledger.seed : draw_private_seed();
    ledger.seed = settings.seed;
    return settings;
  }

  int run(Context& context) const {
    const fs::path input = fs::weakly_canonical(fs::absolute(submissions));
    const Store store(out);
    for (const char* const own : {"graded", "results", "feedback", "documents"}) {
      if (input == store.root() || is_within(input, store.root() / own))
        throw Error("--out must not be the folder of the submissions");
    }
    // A mistake in the command is met before it makes a folder, or is remembered in one.
    Descriptor claim = store.exists() ? store.claim() : Descriptor();
    Ledger ledger = claim ? store.ledger() : Ledger{};
    const auto before =
        claim && store.has_gradebook() ? std::optional(store.gradebook()) : std::nullopt;
    for (const std::string& student : forgotten) ledger.forget(student);
    std::vector<fs::path> hidden = secrets_of(context.kit(), context.course_root());
    chosen.enter_assignment(context, ledger.options);
    const Settings settings = recall_settings(context, ledger);
    Assignment assignment(context.kit(), context.course(), settings, store);
    const Tasks& tasks = assignment.tasks();
    if (tasks.set() != nullptr) bind_to_assignment(ledger, tasks, store);
    const Roster roster =
        settings.roster.empty() ? Roster{} : roster_of(read_roster_sheet(settings.roster));
    if (!settings.device.empty() && on != "slurm")
      (void)choose_device(list_devices(context.kit()).devices, settings.device);
    std::optional<Unpacker> unpacker(std::in_place, class_allowance);
    const ScratchFolder typed_answers;
    const bool is_sheet =
        tasks.set() != nullptr && fs::is_regular_file(input) && is_document_name(input.filename());
    Intake intake = is_sheet ? read_answer_sheet(input, tasks.common(), typed_answers.path())
                             : read_class(input, *unpacker, store.root());
    if (is_sheet) withdraw_blank_rows(intake, input, ledger);
    if (tasks.set() != nullptr) find_owners(intake, *tasks.set(), roster.people, ledger);

    if (!claim) claim = store.claim();
    wait_for_earlier_tasks(store, progress_listener(context, 0));
    const Reception reception =
        receive(std::move(intake), input, context.course(), tasks, store, ledger);
    unpacker.reset();
    store.keep(ledger);
    assignment.enrol(ledger, reception.problems,
                     tasks.set() == nullptr ? std::vector<Person>{} : tasks.set()->people());
    store.begin();
    if (reception.kept > 0) {
      context.say(fmt::format("Not in this input, and kept from earlier runs: {}.\n",
                              counted(reception.kept, "hand-in")));
    }

    // What --regrade has done before an interruption is not done a third time.
    const fs::path regrading = store.root() / ".regrading";
    using Redo = Assignment::Redo;
    const Redo redo = regrade && !fs::exists(regrading) ? Redo::everything
                      : retry                           ? Redo::inconclusive
                                                        : Redo::nothing;
    const std::vector<Job> jobs = assignment.open_jobs(redo);
    if (regrade) write_file(regrading, "");
    context.say(fmt::format("{}: {} to grade, {} unchanged.\n",
                            counted(assignment.submissions(), "submission"), jobs.size(),
                            assignment.submissions() - jobs.size()));

    std::set<fs::path> inputs{input};
    for (const Receipt& receipt : ledger.receipts) inputs.insert(receipt.input);
    hidden.insert(hidden.end(), inputs.begin(), inputs.end());
    const Terms terms = assignment.terms(hidden, no_sandbox);
    const Listener listener = progress_listener(context, jobs.size());
    try {
      if (on == "slurm") {
        grade_on_slurm(context.course().root(), store, terms, jobs,
                       {settings.slurm_options, settings.slurm_per_task, at_once}, listener);
      } else {
        grade_here(context.kit(), tasks, store, terms, jobs,
                   at_once > 0 ? at_once : os::usable_cores(), listener);
      }
    } catch (const Interrupted&) {
      context.warn("stopped. What is graded is kept, and the same command goes on from there.");
      throw;
    }

    Gradebook book = assignment.gradebook();
    book.changes = reception.changes;
    if (before) std::ranges::copy(changes_between(*before, book), std::back_inserter(book.changes));
    if (History(store).record(book, reason) == 0 && !reason.empty())
      context.say("No grade has changed, so --reason is not recorded.\n");
    store.finish(book);
    fs::remove(regrading);
    show_summary(context, book, store);
    return std::ranges::all_of(book.students, &Student::is_final) ? passed : incomplete;
  }
};

/// One element of the job array of `grade --on slurm`.
struct GradeTask {
  std::string plan;

  void declare(Options& options) { options.app.add_option("PLAN", plan)->required(); }

  int run(Context& context) const {
    run_slurm_task(context.kit(), plan, {.say = progress_listener(context, 0).say});
    return passed;
  }
};

/// Runs cltutor with these words on a node, for `check --on slurm`.
struct Srun {
  std::string device;
  std::string on;
  std::vector<std::string> slurm_options;
  std::vector<std::string> words;

  void declare(Options& options) {
    options.device(device);
    options.cluster(on, slurm_options);
    options.app.add_option("WORDS", words)->required();
  }

  int run(Context& context) const {
    if (!find_program("srun"))
      throw Error("`srun` is not here. Run --on slurm on a cluster's login node, or leave it out.");

    // srun fails with 1 too, so the check's own status comes back in a file.
    const ScratchFolder shared(Cache(context.kit().cache).shelf("machines"));
    const fs::path status_file = shared.path() / "status";
    Command command{.words = {"srun", "--ntasks=1", "--job-name=cltutor-check"},
                    .interactive = true};
    std::ranges::copy(with_gpu_request(slurm_options, device), std::back_inserter(command.words));
    command.words.insert(command.words.end(), {"sh", "-c", R"("$@"; echo $? >"$0")", status_file,
                                               context.kit().program("cltutor")});
    std::ranges::copy(words, std::back_inserter(command.words));
    context.say("Waiting for a node of the cluster.\n");
    Supervised remote(command, {.seconds = 1e7}, Supervised::Output::pass_through);
    remote.receive();
    int status = -1;
    std::ifstream(status_file) >> status;
    if (status < passed || status > incomplete)
      throw Error("Slurm did not run the check to its end; srun says why, above");
    return status;
  }
};

}  // namespace

void add_grade_commands(CommandLine& line) {
  line.add<GradeCommand>("grade", class_commands.at("grade"));
  line.add<GradeTask>("grade-task", "");
  line.add<Srun>("srun", "");
}

}  // namespace cltutor::cli
