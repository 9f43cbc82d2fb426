// The further runs of a project: the replays that give its cost, and the calls that are timed.
#include "base/error.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "execute/subject.hpp"
#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

/// With the input that every check of the project uses, so that its cost is the same in all.
Case known_case(const Subject& subject) {
  Case given = subject.make_case(subject.exercise.traffic_case);
  given.seed = 0;
  return given;
}

/// No process of the student's sees this input, and its seed is too long for a table of answers.
Case seeded_case(const Subject& subject) {
  Case given = known_case(subject);
  given.seed = keyed_hash({subject.options.seed, 0}, "replay " + subject.exercise.id);
  return given;
}

RunnerOptions on_modelled_gpu(const Subject& subject) {
  return subject.in_simulator(
      {.device_class = subject.exercise.simulate_as, .compute_units = project_profile().units});
}

}  // namespace

Outcome record_plan(const Subject& subject) {
  return subject.open(on_modelled_gpu(subject))
      ->run(known_case(subject), {.mode = Mode::traffic, .records_plan = true});
}

std::optional<Replays> replay_stage(const Subject& subject, const Outcome& recorded) {
  const std::vector<Plan> plans = events_of<Plan>(recorded.trace);
  if (!recorded.is_right() || plans.size() != 1 || flaw_of(plans.front(), recorded.arguments))
    return std::nullopt;
  subject.options.on_step("traffic: replaying the launches");
  Submission files = subject.submission;
  files.files[plan_file] = encode(plans.front());

  // The student's programs could write to their sandbox's cache of compiled kernels.
  std::optional<Sandbox> untouched;
  if (subject.options.sandbox != nullptr) untouched.emplace(subject.options.sandbox->policy());
  const Kit& kit = subject.builder.kit();
  RunnerOptions options = on_modelled_gpu(subject);
  options.command = {kit.parts / "cltutor-replay"};
  options.setup.build_program = false;
  options.sandbox = untouched ? &*untouched : nullptr;
  Session session(kit, subject.checker, files, std::move(options));
  Replays replays{.known = session.run(known_case(subject), {.mode = Mode::traffic})};
  if (replays.known.is_right())
    replays.seeded = session.run(seeded_case(subject), {.mode = Mode::traffic});
  return replays;
}

std::optional<double> measure_project(const Subject& subject) {
  constexpr std::uint64_t calls = 5;
  subject.options.on_step("measuring, which is not scored");
  std::vector<double> seconds;
  try {
    const std::unique_ptr<Session> session = subject.open(subject.timed_on_device());
    // In the first call, the driver compiles.
    for (std::uint64_t call = 0; call <= calls; ++call) {
      const Outcome run = session->run(subject.make_case(subject.exercise.traffic_case, call),
                                       {.mode = Mode::timed});
      if (!run.is_right()) return std::nullopt;
      if (call > 0) seconds.push_back(run.returned->wall_seconds);
    }
  } catch (const Error&) {
    return std::nullopt;  // Nothing rests on this time, not even whether there is a verdict.
  }
  return median(seconds);
}

}  // namespace cltutor
