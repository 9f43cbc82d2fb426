// The stages on the device: `results` and `timing`.
#include "base/text.hpp"
#include "verdict/on_device.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/stages.hpp"

namespace cltutor {
namespace {

bool is_faultless(const Outcome& run) {
  return run.is_right() && events_of<Fault>(run.trace).empty();
}

/// For a timed call that is not good, and ran into no limit.
void add_timed_failure(StageResult& result, const Exercise& exercise, const Evidence& evidence,
                       const Outcome& run) {
  result.detail = "stopped at " + describe(run.given.sizes);
  is_faultless(run) ? result.findings.push_back(no_kernel_ran())
                    : result.add(exercise, evidence, run);
}

/// What returns for all smaller inputs may be only slow.
void doubt_endless_loop(Findings& findings, const std::vector<Outcome>& cases) {
  const auto bytes = [](const Outcome& run) { return Workload(run.arguments).input_bytes; };
  if (cases.size() < 2) return;
  const Outcome& largest = *std::ranges::max_element(cases.begin(), cases.end() - 1, {}, bytes);
  for (Finding& each : findings) {
    if (each.code == Code::timeout && bytes(largest) < bytes(cases.back()))
      each.advice = {{"ending.slow", {{"earlier", describe(largest.given.sizes)}}}};
  }
}

void add_hidden_cases(StageResult& result, const Exercise& exercise, const Evidence& evidence,
                      const std::vector<Outcome>& runs) {
  if (!runs.empty()) result.detail += ", and " + counted(runs.size(), "hidden case");
  for (const Outcome& run : runs) {
    if (simulator_failure(run)) {
      result = StageResult::skipped("the simulator could not run a hidden case");
      return;
    }
    for (Finding& each : judge_run(exercise, evidence, run)) {
      if (!each.is_error()) continue;
      each.is_of_hidden_case = true;
      result.findings.push_back(std::move(each));
      result.detail = "stopped at a hidden case";
      result.last_run = &run;
    }
  }
}

void leave_open(StageResult& result, const Remark& why) {
  result.status = Status::inconclusive;
  result.findings.push_back(
      found(Code::timing_shape, why, {{"timing.costs_nothing"}}, Severity::note));
}

void judge_shapes(StageResult& result, const TimingFigures& report) {
  using Decision = ShapeVerdict::Decision;
  for (const ShapeFigures& each : report.shapes) {
    Figures figures = figures_of(each.shape, each.verdict.estimate);
    figures.emplace_back("rounds", each.rounds.size());
    if (each.verdict.decision == Decision::broken) {
      result.findings.push_back(found(Code::timing_shape, {"timing.broken", figures}));
    } else if (each.verdict.decision == Decision::open &&
               (each.shown_by_probes || report.machine_was_busy)) {
      leave_open(result, {report.machine_was_busy ? "timing.busy" : "timing.unclear", figures});
    }
  }
}

}  // namespace

bool timed_call_is_good(const Exercise& exercise, const Outcome& run) {
  return is_faultless(run) && (run.returned->launches > 0 || !exercise.on_device);
}

StageResult judge_results(const Exercise& exercise, const Evidence& evidence,
                          const DeviceRuns& runs) {
  StageResult result{.detail = counted(runs.cases.size(), "input") + ", up to " +
                               describe(exercise.large_case)};
  for (const Outcome& run : runs.cases) result.add(exercise, evidence, run);
  if (has_error(result.findings)) {
    result.detail = "stopped at " + describe(runs.cases.back().given.sizes);
    doubt_endless_loop(result.findings, runs.cases);
    return result;
  }
  if (const auto failure = runs.cases.empty() ? std::nullopt : simulator_failure(runs.cases.back()))
    return StageResult::skipped(*failure);
  if (exercise.builds_program) {
    Trace all_calls;
    for (const Outcome& run : runs.cases) {
      std::ranges::copy_if(run.trace, std::back_inserter(all_calls), [](const Message& event) {
        return std::holds_alternative<Ready>(event) || std::holds_alternative<ProgramBuilt>(event);
      });
    }
    Usage usage(all_calls, {}, evidence.profile, {});
    judge_builds(usage);
    append(result.findings, usage.findings);
  }
  for (const Outcome& run : runs.timed) {
    // Being slow is for `timing` to judge.
    if (!ran_into_limit(run) && !timed_call_is_good(exercise, run))
      add_timed_failure(result, exercise, evidence, run);
  }
  const bool is_audited = !runs.cases.empty() && runs.cases.back().given.mode == Mode::audit;
  if (exercise.on_device && is_audited && !has_error(result.findings)) {
    if (const auto finding = judge_on_device(exercise, runs)) result.findings.push_back(*finding);
  }
  add_hidden_cases(result, exercise, evidence, runs.hidden);
  return result;
}

StageResult judge_timing(const Exercise& exercise, const Evidence& evidence,
                         std::optional<TimingFigures>& report) {
  const TimingEvidence& timing = *evidence.timing;
  if (timing.sizes.empty()) return {.detail = "no shape applies to this class of device"};
  report = timing.figures;
  std::size_t shown = 0;
  bool shows_gain = false;
  for (ShapeFigures& each : report->shapes) {
    if (!each.shown_by_probes) continue;
    each = judged(each);
    ++shown;
    shows_gain |= each.shape.kind != Shape::Kind::linear;
  }
  if (!shows_gain) report->recorded = exercise.recorded;

  const Sizes& sizes = timing.failed ? timing.failed->given.sizes : timing.sizes;
  const Figures figures{{"sizes", describe(sizes)}, {"size_option", as_option(sizes)}};
  StageResult result{.detail = "stopped at " + describe(sizes)};
  if (timing.skeleton_failed) {
    leave_open(result, {"timing.no_skeleton"});
  } else if (timing.failed && ran_into_limit(*timing.failed)) {
    leave_open(result, {"timing.limit", figures});
  } else if (timing.failed && timing.failed_at_own_size) {
    leave_open(result, {"timing.own_size", figures});
  } else if (timing.failed) {
    add_timed_failure(result, exercise, evidence, *timing.failed);
  } else {
    judge_shapes(result, *report);
    result.detail = shown == 0 ? "this device shows none of the exercise's shapes"
                               : counted(shown, "shape") + ", measured with " + describe(sizes);
  }
  return result;
}

}  // namespace cltutor
