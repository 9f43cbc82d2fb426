// What the replays of a project come to. They are a part of the stage `traffic`.
#include <cmath>

#include "base/error.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/stages.hpp"

namespace cltutor {
namespace {

/// Branches and atomics make a cost differ a little from one input to the next. Within this ratio
/// the seed does not matter. Beyond it, kernels may have recognised the input that everyone knows.
constexpr double usual_spread = 1.02;

void refuse_replay(StageResult& traffic, Remark why) {
  traffic.findings.push_back(found(Code::not_replayable, std::move(why), {{"plan.rule"}}));
}

/// Returns whether its counts are those of a right and safe answer.
bool judge_replay(StageResult& traffic, const Exercise& exercise, const Outcome& run,
                  const Remark& if_wrong) {
  const std::vector<ApiFailure> failures = events_of<ApiFailure>(run.trace);
  Findings faults = judge_faults(exercise, run);
  std::erase_if(faults, [](const Finding& each) { return !each.is_error(); });
  // The addresses are the replayer's, and say nothing of the student's program.
  for (Finding& each : faults) for_each_place(each, [](Place& place) { place.frames.clear(); });

  if (run.started && !failures.empty()) {
    refuse_replay(traffic, {"plan.refused", {{"call", failures.front().call}}});
  } else if (!run.ending && !run.judged.passed) {
    refuse_replay(traffic, if_wrong);
    append(traffic.findings, faults);
  } else if (!faults.empty()) {
    append(traffic.findings, faults);
  } else if (run.ending) {
    traffic.status = Status::skipped;
    traffic.detail = simulator_failure(run).value_or("the replay of its launches did not end");
  } else {
    return true;
  }
  return false;
}

void add_prediction(ScoreReport& score, const Sources& sources) {
  const auto file = sources.find(prediction_file);
  try {
    if (file == sources.end()) throw Error("there is no {}", prediction_file);
    score.predicted = parse_prediction(file->second);
  } catch (const Error& error) {
    score.prediction_problem = error.what();
  }
}

}  // namespace

std::optional<ScoreReport> judge_project(const Exercise& exercise, const Evidence& evidence,
                                         StageResult& traffic) {
  if (!exercise.project || traffic.status == Status::skipped || !evidence.traffic ||
      !is_right_and_safe(traffic.findings))
    return std::nullopt;
  const std::vector<Plan> plans = events_of<Plan>(evidence.traffic->trace);
  if (const auto flaw = plans.size() == 1 ? flaw_of(plans.front(), evidence.traffic->arguments)
                                          : Remark{"plan.damaged"}) {
    refuse_replay(traffic, *flaw);
    return std::nullopt;
  }
  if (!evidence.replays) {
    traffic.status = Status::skipped;
    traffic.detail = "only right and safe code gets a cost";
    return std::nullopt;
  }
  const auto& [known, seeded] = *evidence.replays;
  if (!judge_replay(traffic, exercise, known, {"plan.wrong"}) ||
      !judge_replay(traffic, exercise, seeded,
                    {"plan.wrong_elsewhere", {}, plans.front().first_constant}))
    return std::nullopt;

  ScoreReport score{.scale = *exercise.project,
                    .cost = cost_of(known.trace, evidence.profile),
                    .measured_seconds = evidence.measured_seconds};
  score.scored_seconds =
      std::max(score.cost.total.seconds,
               cost_of(seeded.trace, evidence.profile).total.seconds / usual_spread);
  add_prediction(score, evidence.sources);
  if (score.scored_seconds >= score.scale.slow_seconds) {
    const CostPart& most = *std::ranges::max_element(score.cost.parts, {}, &CostPart::seconds);
    Remark advice{"cost.largest",
                  {{"share", most.seconds / score.cost.total.seconds},
                   {"part", cost_part_names.at(static_cast<std::size_t>(most.kind))},
                   {"name", most.kernel}}};
    traffic.findings.push_back(
        found(Code::too_slow,
              {"cost.too_high",
               {{"cost", score.scored_seconds * 1e6}, {"slow", score.scale.slow_seconds * 1e6}}},
              {std::move(advice)}));
  }
  return score;
}

double points_of_project(const Report& report) {
  if (report.verdict != Verdict::pass || !report.score) return 0;
  const double share = share_for(report.score->scored_seconds, report.score->scale);
  return std::min(report.max_points, std::round(100 * share * report.max_points) / 100);
}

}  // namespace cltutor
