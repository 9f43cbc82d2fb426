#include "verdict/credit.hpp"

#include "verdict/on_device.hpp"
#include "verdict/run_findings.hpp"

namespace cltutor {
namespace {

bool meets_budgets(const Credit& credit, const Exercise& exercise, const Evidence& evidence) {
  if (credit.budgets.empty()) return true;
  if (!evidence.traffic || evidence.traffic->ending) return false;
  const Outcome& run = *evidence.traffic;
  Usage usage(run.trace, run.arguments, evidence.profile, credit.budgets, exercise.reuse);
  judge_technique(usage);
  return !has_error(usage.findings) &&
         !(exercise.on_device && judge_inputs_read(usage, exercise.input_read));
}

}  // namespace

bool serves(const Credit& credit, const Exercise& exercise, const Evidence& evidence,
            const Outcome& run) {
  const auto is_wrong_at_worst = [](const Finding& each) {
    return !each.is_error() || each.code == Code::wrong_result || is_about_speed(each.code);
  };
  constexpr double rounding = 1e-12;
  return !run.ending &&
         (run.judged.passed || run.judged.worst_share <= 1 - credit.right + rounding) &&
         std::ranges::all_of(judge_run(exercise, evidence, run), is_wrong_at_worst);
}

std::vector<StepReport> judge_credits(const Exercise& exercise, const Evidence& evidence) {
  std::vector<StepReport> reports;
  for (std::size_t i = 0; i < evidence.credits.size(); ++i) {
    const Credit& credit = exercise.credits.at(i);
    const DeviceRuns& runs = evidence.credits[i];
    const auto is_good = [&](const Outcome& run) {
      return serves(credit, exercise, evidence, run);
    };
    const bool reached = runs.cases.size() == credit.cases.size() &&
                         std::ranges::all_of(runs.cases, is_good) &&
                         !(exercise.on_device && judge_on_device(exercise, runs)) &&
                         meets_budgets(credit, exercise, evidence);
    reports.push_back({credit.name, credit.share * exercise.points, reached});
  }
  return reports;
}

double credited_points(const Exercise& exercise, const Report& report) {
  double points = 0;
  for (const StepReport& each : report.credits) points += each.reached ? each.points : 0;
  // Another student's variant may be right in most elements, or for most sizes.
  const bool may_be_copied = exercise.is_variant() && !is_right_and_safe(report.findings);
  return may_be_copied ? std::min(points, exercise.points / 2) : points;
}

}  // namespace cltutor
