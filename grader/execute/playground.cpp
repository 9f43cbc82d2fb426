#include "execute/playground.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/run/mishap.hpp"
#include "execute/run/session.hpp"

namespace cltutor {

Playground::Playground(Kit kit, std::string source, Experiment experiment)
    : kit_(std::move(kit)), source_(std::move(source)), experiment_(std::move(experiment)) {
  if (const std::string problem = kit_.simulator_problem(); !problem.empty())
    throw Error("the playground needs the simulator, and {}; see `cltutor doctor`", problem);
  std::size_t items = 1;
  for (const std::size_t size : experiment_.global) items *= size;
  if (items > max_experiment_items)
    throw Error("the playground launches at most {} work-items", max_experiment_items);
  if (!experiment_.local.empty() && experiment_.local.size() != experiment_.global.size()) {
    throw Error("the global size has {}, and the group's size has {}; give both as many",
                counted(experiment_.global.size(), "number"), experiment_.local.size());
  }

  // A moment of no launch records nothing, but tells the types of the parameters.
  Outcome outcome = launch({.moment = LaunchMoment{}});
  printed = outcome.output;
  for (const ExperimentForm& each : events_of<ExperimentForm>(outcome.trace)) form = each;
  inspection = judge_program(std::move(outcome), {});
  inspection.report.sources[kernel_file] = source_;
}

Outcome Playground::launch(const Lens& lens) const {
  const SubmissionCopy folder({.files = {{kernel_file, source_}}}, nullptr);
  const Cache::Lease cache =
      driver_cache_for(kit_, kit_.kernel_compiler().string() + source_, nullptr);
  Setup setup = whole_program_setup(kit_, cache.folder);
  setup.kernel_file = folder.path() / kernel_file;
  setup.lens = lens;
  Outcome outcome{.given = {.sizes = {}, .mode = Mode::inspect},
                  .simulated = true,
                  .limits = {.seconds = 60, .output_bytes = 4 * mebibyte}};
  Supervised program({.words = {kit_.probe_program(), runs_playground},
                      .environment = tracer_environment(setup),
                      .folder = folder.path()},
                     outcome.limits);
  program.send_waiting(encode(experiment_));
  while (collect_trace(program, outcome)) {
  }
  outcome.output = program.output();
  if (!outcome.ending->mishap().empty()) rule_out_mishap(outcome);
  return outcome;
}

Footage Playground::footage(const Sight& sight, std::size_t bytes,
                            std::optional<std::size_t> only_warp) const {
  if (sight.moment.launch == 0) return {};
  return {.recording = recording_in(launch({sight.moment, only_warp, bytes}).trace, sight.moment)};
}

}  // namespace cltutor
