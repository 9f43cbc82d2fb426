#include <fmt/format.h>

#include "base/text.hpp"
#include "verdict/bus.hpp"
#include "verdict/on_device.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/stages.hpp"

namespace cltutor {
namespace {

std::vector<StepReport> judge_steps(const Exercise& exercise, const Usage& whole) {
  std::vector<StepReport> reports;
  bool reached = true;
  for (const Step& step : exercise.steps) {
    Usage usage(whole.trace, whole.arguments, whole.profile, step.budgets, whole.reuse);
    judge_technique(usage);
    reached = reached && !has_error(usage.findings);
    reports.push_back({step.title, step.points, reached});
  }
  if (!reports.empty())
    reports.push_back(
        {"all of the task's budgets", exercise.points, reached && !has_error(whole.findings)});
  return reports;
}

TrafficReport report_of(const Exercise& exercise, const Usage& usage) {
  const BusTraffic bus = model_bus(usage.trace);
  TrafficReport report{.profile = usage.profile,
                       .uploaded_bytes = bus.uploaded(),
                       .downloaded_bytes = bus.downloaded(),
                       .gauges = usage.gauges,
                       .steps = judge_steps(exercise, usage),
                       .activities = model_activities(usage.trace, usage.kernels)};
  for (const KernelTotals& kernel : usage.kernels) {
    const Launch& launch = kernel.largest.launch;
    report.kernels.push_back({launch.kernel, launch.kernel_place, kernel.launches, launch.items(),
                              launch.group_size(), kernel.idle_share(), kernel.barriers,
                              kernel.modelled_seconds, kernel.lines});
  }
  return report;
}

/// The rules that the run on the large input broke, and what keeps its counts from meaning
/// anything.
StageResult judge_large_run(const Exercise& exercise, const Evidence& evidence,
                            const Outcome& run) {
  // Some races need more groups than a small input has. A check may leave out its reference here.
  const bool has_answer = run.judged.passed || !run.judged.account.empty();
  const bool is_whole = run.ending ? !ran_into_limit(run) : has_answer;
  Findings findings = is_whole ? judge_run(exercise, evidence, run) : judge_faults(exercise, run);
  const auto is_wrong_answer = [](const Finding& each) { return each.code == Code::wrong_result; };
  if (!std::ranges::all_of(findings, [&](const Finding& each) {
        return !each.is_error() || is_about_speed(each.code) || is_wrong_answer(each);
      }))
    std::erase_if(findings, is_wrong_answer);
  const auto skip = [&](const std::string& reason) {
    std::erase_if(findings, [](const Finding& each) { return is_about_speed(each.code); });
    return StageResult{Status::skipped, reason, findings};
  };
  const std::vector<LaunchTraffic> counts = events_of<LaunchTraffic>(run.trace);
  // The counts until a limit can show that a budget is missed, but not which steps are reached.
  const bool is_cut_short = !counts.empty() && counts.back().is_cut_short && exercise.steps.empty();
  if (run.ending && !is_cut_short)
    return skip(simulator_failure(run).value_or("the function did not return"));
  if (has_error(findings, {Code::api_error, Code::not_portable})) return skip("a call was refused");
  if (counts.empty() && exercise.on_device) return skip("no kernel ran");
  if (has_error(findings, {Code::out_of_bounds}))
    return skip("an access out of bounds spoils the counts");
  return {.findings = findings};
}

}  // namespace

StageResult judge_traffic(const Exercise& exercise, const Evidence& evidence,
                          std::optional<TrafficReport>& report) {
  // A whole program runs once, for both stages.
  const bool is_whole_program =
      !evidence.safety.empty() && evidence.safety.front().run.is_whole_program();
  if (!is_whole_program && !evidence.traffic)
    return StageResult::skipped("the function does not run to its end");
  const Outcome& run = is_whole_program ? evidence.safety.front().run : *evidence.traffic;
  StageResult result = is_whole_program ? StageResult{} : judge_large_run(exercise, evidence, run);
  if (result.status == Status::skipped) return result;

  Usage usage(run.trace, run.arguments, evidence.profile, exercise.budgets, exercise.reuse);
  judge_technique(usage);
  append(result.findings, usage.findings);
  report = report_of(exercise, usage);
  result.detail = fmt::format(
      "modelled{}; bus: {} up, {} down", is_whole_program ? "" : ", " + describe(run.given.sizes),
      byte_size(report->uploaded_bytes), byte_size(report->downloaded_bytes));
  if (const auto failure = simulator_failure(run))
    return {Status::skipped, is_whole_program ? "likewise" : *failure, result.findings};
  if (is_whole_program && usage.kernels.empty())
    return {Status::skipped, "likewise", result.findings};
  if (!exercise.on_device || run.ending) return result;
  if (const auto finding = judge_inputs_read(usage, exercise.input_read))
    result.findings.push_back(*finding);
  return result;
}

}  // namespace cltutor
