#include "execute/check.hpp"

#include <csignal>
#include <future>

#include "base/error.hpp"
#include "execute/run/line_table.hpp"
#include "execute/run/prober.hpp"
#include "execute/subject.hpp"
#include "execute/timing_ahead.hpp"
#include "verdict/run_findings.hpp"

namespace cltutor {
namespace {

/// Works on a copy of the setting, since the device's evidence is gathered at the same time.
/// `on_safe` is called once `safety` has nothing against the code.
Evidence run_simulated_stages(const Subject& subject, Evidence own,
                              const std::atomic<bool>& given_up,
                              const std::function<void()>& on_safe) {
  if (!own.simulator_problem.empty()) {
    on_safe();
    return own;
  }
  if (subject.wants(Stage::safety)) own.safety = safety_stage(subject, own, given_up);
  const StageResult safety = judge_safety(subject.exercise, own);
  if (given_up || !Standing::runs_to_its_end(safety.findings)) return own;
  if (is_right_and_safe(safety.findings)) on_safe();
  subject.tell_stage(Stage::safety, safety);
  if (!subject.wants(Stage::traffic)) return own;
  own.traffic = traffic_stage(subject);
  if (subject.exercise.project && is_right_and_safe(safety.findings))
    own.replays = replay_stage(subject, *own.traffic);
  // `safety` has told of its own errors. What is left to tell early is a matter of technique.
  if (!subject.options.on_first_error || !subject.wants(Stage::safety) ||
      has_error(safety.findings))
    return own;
  std::optional<TrafficReport> figures;
  const StageResult traffic = judge_traffic(subject.exercise, own, figures);
  if (!is_right_and_safe(traffic.findings)) return own;
  if (has_error(traffic.findings)) subject.tell_early(traffic.findings);
  if (!subject.exercise.project) subject.tell_stage(Stage::traffic, traffic);
  return own;
}

/// Makes the sessions on the device ahead of their stages, and returns that of `results`.
std::unique_ptr<Session> start_ahead(const Subject& subject, TimingAhead& timing) {
  const Device& device = subject.options.device;
  if (!subject.options.is_awaited || !subject.device_lacks().empty()) return nullptr;
  std::unique_ptr<Session> results;
  if (subject.wants(Stage::results)) results = subject.open(subject.on_device());
  if (subject.wants(Stage::timing) && !subject.exercise.project &&
      !shapes_on(device, subject.exercise).empty()) {
    std::unique_ptr<Session> timed = subject.open(subject.timed_on_device());
    if (results) timed->copy_driver_cache(*results);
    if (device.device_class != DeviceClass::cpu) timed->launch();
    timing.start(subject, std::move(timed));
  }
  if (results) results->launch();
  return results;
}

/// The simulator needs no driver, so it starts while that is still building the kernel, and goes on
/// side by side with `results`.
Evidence run_untimed_stages(Subject& subject, TimingAhead& timing) {
  const Evidence setting = subject.setting();
  Evidence evidence = setting;
  std::atomic<bool> given_up = false;
  const bool is_cpu = subject.options.device.device_class == DeviceClass::cpu;
  const auto simulate = [&] {
    bool is_safe = false;
    Evidence own = run_simulated_stages(subject, setting, given_up, [&] {
      is_safe = true;
      if (!is_cpu) timing.let_warm_up();  // It needs no core of the simulator's.
    });
    if (is_safe) timing.let_warm_up();
    return own;
  };
  std::future<Evidence> simulating;
  std::unique_ptr<Session> on_device;
  // A GPU's driver takes long to start. A CPU's takes long to build, which its cache then spares.
  evidence.build = build_stage(subject, setting, Builder::Flavour::plain, [&] {
    simulating = std::async(std::launch::async, simulate);
    if (!is_cpu) on_device = start_ahead(subject, timing);
  });
  given_up = evidence.build.failure || evidence.build.kernel;
  if (given_up) return evidence;
  if (is_cpu) on_device = start_ahead(subject, timing);
  subject.tell_stage(Stage::build, {});
  if (subject.wants(Stage::results) && setting.has_results()) {
    evidence.results = results_stage(subject, setting, evidence.picture, std::move(on_device));
    const StageResult results = judge_results(subject.exercise, setting, evidence.results);
    given_up = has_error(results.findings, {Code::timeout, Code::limit});
    if (has_error(results.findings)) {
      timing.abandon();
    } else {
      timing.let_warm_up();
      subject.tell_stage(Stage::results, results);
    }
  }
  Evidence simulated;
  try {
    simulated = simulating.get();
  } catch (const GaveWay&) {
    simulated = simulate();
  }
  evidence.safety = std::move(simulated.safety);
  evidence.traffic = std::move(simulated.traffic);
  evidence.replays = std::move(simulated.replays);
  return evidence;
}

/// AddressSanitizer and UBSan name the line that did the damage, and not only the one that fell
/// over it.
std::string run_under_sanitizers(const Subject& subject, const Outcome& crash) {
  subject.options.on_step("running the crash again under the sanitizers");
  RunnerOptions options = crash.simulated
                              ? subject.in_simulator({.device_class = subject.exercise.simulate_as})
                              : subject.on_device();
  options.setup.keeps_signals = true;
  try {
    options.command = {subject.builder
                           .runner(subject.exercise, subject.submission,
                                   Builder::Flavour::sanitized, subject.options.sandbox)
                           .file};
    return subject.open(std::move(options))
        ->run(crash.given, {.mode = crash.simulated ? Mode::strict : Mode::plain})
        .output;
  } catch (const CompileFailure&) {
    return "";
  } catch (const Error&) {
    return "";  // The sanitizers are not installed, or have no room. The crash stands without them.
  }
}

/// A full disk, or a device that is full or gone, makes right code fail too. That is no verdict.
void rule_out_the_machine(const Subject& subject, const Standing& standing) {
  const Kit& kit = subject.builder.kit();
  if (standing.is_right_and_safe()) return;
  require_room(kit.cache);
  require_room(fs::temp_directory_path());
  if (!standing.only_device_objects()) return;
  if (const std::optional<std::string> failure = standing.device_failure()) {
    throw Error(
        "{} had no room for this check, so there is no verdict: {}. Other programs may hold its "
        "memory. Try again later, or choose another --device.",
        subject.options.device.name, *failure);
  }
  try {
    const ProbeSet probes = read_probes(kit.root / "kernels/probes.toml");
    Prober(kit, probes, subject.options.device).time(probes.probe("copy"), 1024);
  } catch (const Error&) {
    throw Error(
        "{} stopped working during the check, so there is no verdict. See whether "
        "`cltutor devices` still lists it, and try again or choose another --device.",
        subject.options.device.name);
  }
}

void look_up_lines(const Subject& subject, const Standing& standing, Evidence& evidence) {
  look_up(standing.frames(subject.options.locates_commands), subject.runner,
          subject.options.sandbox, evidence.lines);
}

/// Makes the second runs that the first ones call for.
void follow_up(Subject& subject, Evidence& evidence, TimingAhead& timing) {
  std::optional<Standing> standing(std::in_place, subject.exercise, evidence);
  if (!standing->is_right_and_safe()) timing.abandon();
  if (!subject.runner.empty()) look_up_lines(subject, *standing, evidence);
  rule_out_the_machine(subject, *standing);
  if (standing->may_be_miscompiled()) {
    subject.unoptimised = true;
    evidence.unoptimised = results_stage(subject, evidence, evidence.picture);
    subject.unoptimised = standing.emplace(subject.exercise, evidence).was_miscompiled();
    look_up_lines(subject, *standing, evidence);
  }
  if (const Outcome* const crash = standing->unexplained_crash())
    evidence.sanitizer_output = run_under_sanitizers(subject, *crash);
}

}  // namespace

struct Check::State {
  Subject subject;
  Evidence evidence{};
  bool can_be_timed = false;
  std::unique_ptr<Session> standing_by{};
  TimingAhead ahead{};
};

Check::Check(const Builder& builder, const Exercise& exercise, const Submission& submission,
             const CheckOptions& options)
    : state_(new State{{builder, exercise, submission, options}}) {
  auto& [subject, evidence, can_be_timed, standing_by, ahead] = *state_;
  evidence = run_untimed_stages(subject, ahead);
  follow_up(subject, evidence, ahead);
  if (Standing(exercise, evidence).may_earn_credit())
    evidence.credits = credit_stage(subject, evidence);
  if (evidence.replays && options.stages.contains(Stage::timing) && evidence.device_lacks.empty() &&
      Standing(exercise, evidence).is_right_and_safe())
    evidence.measured_seconds = measure_project(subject);
  can_be_timed = subject.wants(Stage::timing) && evidence.device_lacks.empty() &&
                 Standing(exercise, evidence).is_right_and_safe();
}

Check::~Check() = default;

bool Check::needs_quiet_device() const {
  const Exercise& exercise = state_->subject.exercise;
  return state_->can_be_timed && (exercise.rate || !shapes_on(evidence().device, exercise).empty());
}

bool Check::may_have_been_crowded_out() const {
  return Standing(state_->subject.exercise, evidence()).only_device_objects();
}

void Check::stand_by() {
  state_->standing_by = state_->subject.open(state_->subject.timed_on_device());
  state_->standing_by->stand_by();
}

void Check::time() {
  auto& [subject, evidence, can_be_timed, standing_by, ahead] = *state_;
  if (!can_be_timed) return;
  evidence.timing = ahead.finish();
  if (!evidence.timing) evidence.timing = timing_stage(subject, std::move(standing_by));
  if (evidence.timing->failed) follow_up(subject, evidence, ahead);
  if (evidence.credits.empty() && Standing(subject.exercise, evidence).may_earn_credit())
    evidence.credits = credit_stage(subject, evidence);
}

const Evidence& Check::evidence() const {
  return state_->evidence;
}

Report Check::report() const {
  return decide(state_->subject.exercise, evidence());
}

Footage Check::footage(const Sight& sight, std::size_t bytes,
                       std::optional<std::size_t> only_warp) const {
  const Subject& subject = state_->subject;
  auto commands = std::async(std::launch::async,
                             [&] { return commands_of(evidence(), sight, subject.runner); });
  if (sight.moment.launch == 0) return commands.get();
  const Outcome& run = *simulated_runs(evidence()).at(sight.run);
  RunnerOptions options = subject.in_simulator(run.persona);
  options.setup.lens = {sight.moment, only_warp, bytes};
  options.setup.chosen = no_launches;
  const Outcome again = subject.open(std::move(options))->run(run.given, {.mode = run.given.mode});
  Footage footage = commands.get();
  footage.recording = recording_in(again.trace, sight.moment);
  return footage;
}

Report check_submission(const Builder& builder, const Exercise& exercise,
                        const Submission& submission, const CheckOptions& options) {
  Check check(builder, exercise, submission, options);
  check.time();
  return check.report();
}

bool accepts_zeros(const Builder& builder, const Exercise& exercise, const CheckOptions& options) {
  const Submission skeleton = read_submission(exercise.folder, exercise);
  Subject subject{builder, exercise, skeleton, options};
  subject.checker = builder.checker(exercise);
  return subject.open(subject.on_device())->accepts_zeros(subject.make_case(exercise.large_case));
}

Report run_one_case(const Builder& builder, const Exercise& exercise, const Submission& submission,
                    const CheckOptions& options, const RunOptions& run) {
  Subject subject{builder, exercise, submission, options};
  Evidence evidence = subject.setting();
  if (run.simulate && !evidence.simulator_problem.empty()) {
    throw Error("--simulate needs the simulator, and {}; see `cltutor doctor`",
                evidence.simulator_problem);
  }
  if (run.debug && !find_program("gdb")) throw Error("--debug needs gdb: sudo apt install gdb");
  if (!run.simulate && !evidence.device_lacks.empty())
    throw Error("this device lacks {}; choose another with --device, or pass --simulate",
                evidence.device_lacks);
  Exercise one_case = exercise;
  one_case.credits.clear();
  one_case.stages = {Stage::build, run.simulate ? Stage::safety : Stage::results};
  evidence.build =
      build_stage(subject, evidence, run.debug ? Builder::Flavour::debug : Builder::Flavour::plain);
  if (evidence.build.failure || evidence.build.kernel) return decide(one_case, evidence);
  options.on_step("");

  RunnerOptions runner = run.simulate ? subject.in_simulator({.device_class = exercise.simulate_as})
                                      : subject.on_device();
  runner.output = Supervised::Output::pass_through;
  if (run.debug) {
    runner.command = {"gdb",         "-quiet",
                      "-directory",  fs::absolute(submission.folder),
                      "-ex",         "break " + exercise.function_name(),
                      "-ex",         "run",
                      subject.runner};
    runner.interactive = runner.setup.keeps_signals = true;
    runner.limits.seconds = 1e6;
    std::signal(SIGINT, [](int) {});  // Ctrl-C is meant for the debugger.
  }
  const std::unique_ptr<Session> session = subject.open(std::move(runner));
  Case given = subject.make_case(run.sizes);
  given.picture_file = run.picture;
  const Outcome outcome = session->run(given, {.mode = run.simulate ? Mode::strict : Mode::plain});
  if (const auto failure = simulator_failure(outcome))
    throw Error("{}; try a smaller --size", *failure);
  if (run.debug && outcome.ending) throw Error("the debugger ended before the function returned");
  run.simulate ? evidence.safety.push_back({outcome}) : evidence.results.cases.push_back(outcome);
  look_up_lines(subject, Standing(one_case, evidence), evidence);
  return decide(one_case, evidence);
}

}  // namespace cltutor
