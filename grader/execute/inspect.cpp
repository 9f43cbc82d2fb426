#include "execute/inspect.hpp"

#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/run/line_table.hpp"
#include "execute/run/runner.hpp"
#include "verdict/decide.hpp"
#include "verdict/run_findings.hpp"

namespace cltutor {
namespace {

/// A program that is not an exercise may expect more of a GPU than the course allows.
constexpr Persona generous{.compute_units = 8, .max_group_size = 1024, .local_bytes = 49152};

std::string before_existing(const std::string& value, const char* variable) {
  const std::string existing = environment(variable);
  return existing.empty() ? value : value + ':' + existing;
}

OnProgress every_few_seconds(const InspectOptions& options, const Outcome& outcome) {
  using Clock = std::chrono::steady_clock;
  return [&, last = Clock::now()](const Simulated& now) mutable {
    if (Clock::now() - last < std::chrono::seconds(5)) return;
    last = Clock::now();
    const auto ended = std::ranges::count_if(outcome.trace, [](const Message& each) {
      return std::holds_alternative<LaunchTraffic>(each);
    });
    options.on_progress(
        fmt::format("`{}` is at group {} of {}, after {}. Ctrl-C shows what has been found.",
                    one_line(now.kernel), now.groups_done + 1, now.groups,
                    ended == 1 ? "1 launch" : fmt::format("{} launches", ended)));
  };
}

Outcome run_traced(const Kit& kit, const InspectOptions& options) {
  const Cache::Lease cache =
      driver_cache_for(kit, kit.kernel_compiler() / options.command.front(), nullptr);
  Setup setup = whole_program_setup(kit, cache.folder);
  setup.profile = options.profile;
  setup.chosen = options.chosen;
  if (options.records_findings) setup.lens = Lens{.bytes = report_recording_bytes};
  Command command{
      .words = options.command, .environment = tracer_environment(setup), .interactive = true};
  // By name, since LD_PRELOAD cannot hold a path with a blank in it.
  command.environment["LD_PRELOAD"] = before_existing("libcltutor_inspected.so", "LD_PRELOAD");
  command.environment["LD_LIBRARY_PATH"] = before_existing(
      (kit.parts / "inspected").string() + ':' + kit.parts.string(), "LD_LIBRARY_PATH");
  command.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0";
  Outcome outcome{
      .given = {.sizes = {}, .mode = Mode::inspect},
      .simulated = true,
      .limits = {
          .seconds = 1e6, .message_bytes = 1024 * mebibyte, .memory_bytes = 16384 * mebibyte}};
  Supervised program(command, outcome.limits,
                     options.keeps_stdout_clear ? Supervised::Output::pass_to_stderr
                                                : Supervised::Output::pass_through);
  try {
    const OnProgress on_progress = every_few_seconds(options, outcome);
    while (collect_trace(program, outcome, nullptr, on_progress)) {
    }
    throw_if_interrupted();
  } catch (const Interrupted&) {
    forget_interrupt();
    outcome.ending = Ending{.exit = {.signal = SIGINT}};
    outcome.trace.emplace_back(SimulatorGaveUp{"it was interrupted"});
  }
  if (outcome.ending->cause != Ending::Cause::exited) {
    outcome.trace.emplace_back(SimulatorGaveUp{
        outcome.ending->cause == Ending::Cause::memory
            ? "with the simulator, the program needs more than 16 GiB"
            : "the program ran into the limit of 64 processes, or of 1 GiB of traced calls"});
  }
  return outcome;
}

}  // namespace

Setup whole_program_setup(const Kit& kit, const fs::path& cache) {
  return {.simulator = kit.kernel_compiler(),
          .cache = cache,
          .persona = generous,
          .whole_program = true};
}

Inspection judge_program(Outcome outcome, const Profile& profile) {
  const std::vector<Started> started = events_of<Started>(outcome.trace);
  const Exit exit = outcome.ending->exit;
  if (outcome.ending->cause == Ending::Cause::exited && exit.signal == 0 &&
      events_of<Died>(outcome.trace).empty() && !simulator_failure(outcome)) {
    outcome.ending.reset();
    outcome.judged.passed = exit.status == 0;
  }

  const Exercise no_task{.stages = {Stage::safety, Stage::traffic}, .on_device = false};
  Evidence evidence{.device = {.name = "a simulated GPU", .device_class = DeviceClass::discrete},
                    .profile = profile,
                    .exit_status = exit.status};
  evidence.safety.push_back({std::move(outcome)});
  const fs::path program = started.empty() ? "" : started.back().executable;
  if (!program.empty())
    look_up(Standing(no_task, evidence).frames(true), program, nullptr, evidence.lines);
  Report report = decide(no_task, evidence);
  return {std::move(report), exit.signal != 0 ? 128 + exit.signal : exit.status,
          std::move(evidence), program};
}

Inspection inspect_program(const Kit& kit, const InspectOptions& options) {
  if (const std::string problem = kit.simulator_problem(); !problem.empty()) {
    throw Error("inspect needs the simulator, and {}; see `cltutor doctor`", problem);
  }
  Outcome outcome = run_traced(kit, options);
  if (events_of<Started>(outcome.trace).empty() && !simulator_failure(outcome)) {
    throw Error(
        "`{}` made no OpenCL call that could be traced. It may link libOpenCL or load it by name, "
        "but not hold a copy of its own.",
        options.command.front());
  }
  Inspection inspection = judge_program(std::move(outcome), options.profile);
  for (const Finding& finding : inspection.report.findings) {
    const std::string& file = finding.place.file;
    if (fs::is_regular_file(file) && fs::file_size(file) <= mebibyte)
      inspection.report.sources[file] = read_file(file);
  }
  return inspection;
}

Footage Inspection::footage(const Sight& sight) const {
  Footage footage = commands_of(evidence, sight, program);
  if (sight.moment.launch != 0)
    footage.recording = recording_in(evidence.safety.front().run.trace, sight.moment,
                                     report.findings.at(sight.finding).kernel());
  return footage;
}

}  // namespace cltutor
