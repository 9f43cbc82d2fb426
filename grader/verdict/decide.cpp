#include "verdict/decide.hpp"

#include "base/text.hpp"
#include "verdict/credit.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/second_looks.hpp"

namespace cltutor {
namespace {

bool has_crashed(const StageResult& stage) {
  return stage.last_run != nullptr && stage.last_run->ending &&
         stage.last_run->ending->exit.signal != 0;
}

/// A rule that is broken on the large input of `traffic` is still a matter of `safety`.
void move_broken_rules(Findings& traffic, Findings& safety) {
  const auto breaks_rule = [](const Finding& each) {
    return !is_about_speed(each.code) && each.code != Code::not_on_device &&
           each.code != Code::not_replayable;
  };
  // Its wrong answer adds nothing to a mistake that a small input has shown.
  if (has_error(safety))
    std::erase_if(traffic, [](const Finding& each) { return each.code == Code::wrong_result; });
  std::ranges::copy_if(traffic, std::back_inserter(safety), breaks_rule);
  std::erase_if(traffic, breaks_rule);
}

double points_for(const Report& report, const Exercise& exercise) {
  if (report.verdict != Verdict::fail) return report.verdict == Verdict::pass ? exercise.points : 0;
  const auto passed = [&](Stage stage) {
    return report.status_of(stage).value_or(Status::pass) == Status::pass;
  };
  if (!is_right_and_safe(report.findings) || !passed(Stage::safety) || !passed(Stage::results))
    return 0;
  if (!exercise.steps.empty()) {
    double points = 0;
    const TrafficReport traffic = report.traffic.value_or(TrafficReport{});
    for (const StepReport& step : traffic.steps) points = step.reached ? step.points : points;
    return points;
  }
  // Where the skeleton is already right and safe, that alone is nobody's work.
  return is_about_speed(exercise.skeleton_finding) ? 0 : exercise.points / 2;
}

}  // namespace

Report decide(const Exercise& exercise, const Evidence& evidence) {
  return Standing(exercise, evidence).report();
}

Standing::Standing(const Exercise& exercise, const Evidence& evidence)
    : exercise_(exercise), evidence_(evidence) {
  if (exercise.has(Stage::build)) stages_[Stage::build] = judge_build(exercise, evidence);
  if (any_error({Code::compile_error, Code::kernel_build_error})) return;
  judge_simulated_stages();
  judge_device_stages();
}

void Standing::judge_simulated_stages() {
  for (const Stage stage : {Stage::safety, Stage::traffic}) {
    if (!is_wanted(stage)) continue;
    stages_[stage] = !evidence_.simulator_problem.empty()
                         ? StageResult::skipped(evidence_.simulator_problem, Skip::machine)
                     : stage == Stage::safety ? judge_safety(exercise_, evidence_)
                                              : judge_traffic(exercise_, evidence_, traffic_);
  }
  if (is_wanted(Stage::traffic))
    score_ = judge_project(exercise_, evidence_, stages_[Stage::traffic]);
  if (is_wanted(Stage::safety) && is_wanted(Stage::traffic))
    move_broken_rules(stages_[Stage::traffic].findings, stages_[Stage::safety].findings);
}

void Standing::judge_device_stages() {
  const std::string lack = "this device lacks " + evidence_.device_lacks;
  const bool has_device = evidence_.device_lacks.empty();
  if (is_wanted(Stage::results)) {
    StageResult& results = stages_[Stage::results] =
        evidence_.has_results()
            ? judge_results(exercise_, evidence_, evidence_.results)
            : StageResult::skipped(lack + "; choose another with --device", Skip::machine);
    if (!has_device && results.status != Status::skipped) results.detail += ", in the simulator";
    // What ends on the device is no endless loop, but only too much work for the simulator.
    const auto is_timeout = [](const Finding& each) { return each.code == Code::timeout; };
    if (has_device && !has_error(results.findings) && is_wanted(Stage::safety) &&
        std::erase_if(stages_[Stage::safety].findings, is_timeout) > 0) {
      stages_[Stage::safety].status = Status::skipped;
      stages_[Stage::safety].detail =
          "it ends on the device, but not within the simulator's limits";
    }
    if (evidence_.unoptimised) {
      StageResult second = judge_results(exercise_, evidence_, *evidence_.unoptimised);
      was_miscompiled_ = !has_error(second.findings);
      second.findings.push_back(
          found(Code::not_portable, {"kernel.miscompiled"}, {}, Severity::note));
      if (was_miscompiled_) results = std::move(second);
    }
  }
  if (!is_wanted(Stage::timing)) return;
  stages_[Stage::timing] = evidence_.timing ? judge_timing(exercise_, evidence_, timing_)
                           : !is_right_and_safe()
                               ? StageResult::skipped("only right and safe code is timed")
                           : has_device ? StageResult::skipped("it could not change the grade")
                                        : StageResult{.detail = "not shown, since " + lack};
}

bool Standing::is_wanted(Stage stage) const {
  return exercise_.has(stage) && evidence_.asked.contains(stage);
}

bool Standing::any_error(std::initializer_list<Code> codes) const {
  return std::ranges::any_of(
      stages_, [&](const auto& each) { return has_error(each.second.findings, codes); });
}

bool Standing::runs_to_its_end(const Findings& safety) {
  return !has_error(safety, {Code::timeout, Code::limit, Code::crash, Code::api_error,
                             Code::not_portable, Code::deadlock});
}

// POCL's optimiser miscompiles some right kernels, such as a tree that tests `id % (2 * step)`.
bool Standing::may_be_miscompiled() const {
  if (!evidence_.device.is_pocl() || !evidence_.device_lacks.empty() ||
      !stages_.contains(Stage::results))
    return false;
  const StageResult& results = stages_.at(Stage::results);
  return (has_error(results.findings, {Code::wrong_result}) || has_crashed(results)) &&
         std::ranges::all_of(stages_, [](const auto& each) {
           return each.first == Stage::results || cltutor::is_right_and_safe(each.second.findings);
         });
}

const Outcome* Standing::unexplained_crash() const {
  if (any_error({Code::out_of_bounds, Code::api_error, Code::misaligned})) return nullptr;
  const auto crashed =
      std::ranges::find_if(stages_, [](const auto& each) { return has_crashed(each.second); });
  return crashed == stages_.end() ? nullptr : crashed->second.last_run;
}

bool Standing::only_device_objects() const {
  if (stages_.contains(Stage::safety) &&
      !cltutor::is_right_and_safe(stages_.at(Stage::safety).findings))
    return false;
  return std::ranges::any_of(std::array{Stage::results, Stage::timing}, [&](Stage stage) {
    return stages_.contains(stage) &&
           has_error(stages_.at(stage).findings, {Code::crash, Code::api_error, Code::timeout});
  });
}

bool Standing::may_earn_credit() const {
  if (exercise_.project) return false;
  // A student's samples have too few inputs to tell.
  if (exercise_.credits.empty() || exercise_.has_samples || !has_error(findings())) return false;
  // A wrong answer may leave much of the input unread. Each credit has its own proof of who did the
  // work.
  const bool is_wrong = any_error({Code::wrong_result});
  const auto is_pardonable = [&](const Finding& each) {
    return !each.is_error() || each.code == Code::wrong_result || is_about_speed(each.code) ||
           (is_wrong && each.code == Code::not_on_device);
  };
  return std::ranges::all_of(exercise_.stages, [&](Stage stage) {
    if (!stages_.contains(stage)) return stage == Stage::timing;
    const StageResult& result = stages_.at(stage);
    return (result.status != Status::skipped || stage == Stage::timing) &&
           std::ranges::all_of(result.findings, is_pardonable);
  });
}

std::optional<std::string> Standing::device_failure() const {
  for (const auto& [stage, result] : stages_) {
    if (auto failure = result.last_run == nullptr
                           ? std::nullopt
                           : cltutor::device_failure(evidence_, *result.last_run))
      return failure;
  }
  return std::nullopt;
}

Findings Standing::findings() const {
  Findings findings;
  for (const auto& [stage, result] : stages_) append(findings, result.findings);
  // The simulator explains causes best, but how a run ends is best shown from the real device.
  std::stable_partition(findings.begin(), findings.end(), [](const Finding& each) {
    return (each.code == Code::wrong_result || each.account.front().topic == "ending.time") &&
           each.input && !each.input->simulated;
  });
  const auto drop = [&](const auto& is_noise) { std::erase_if(findings, is_noise); };
  // What a student may see in full is told first.
  if (std::ranges::any_of(findings, [](const Finding& each) {
        return each.is_error() && !is_about_speed(each.code) && !each.is_of_hidden_case;
      })) {
    drop([](const Finding& each) { return each.is_of_hidden_case; });
  }
  // A limit that the real device has too is a plain error, not a matter of portability.
  if (any_error({Code::api_error}))
    drop([](const Finding& each) { return each.code == Code::not_portable; });
  const bool is_wrong = any_error({Code::wrong_result, Code::crash});
  // Data that goes up against the rules is not seen to go up.
  if (is_wrong || any_error({Code::host_pointer_unsynced, Code::map_misuse, Code::missing_wait})) {
    drop([](const Finding& each) { return each.code == Code::not_on_device; });
  }
  // The cost of a project, and whether it has one, matter only once all else is mended.
  if (std::ranges::any_of(findings, [](const Finding& each) {
        return each.is_error() && !is_about_speed(each.code) && each.code != Code::not_replayable;
      })) {
    drop([](const Finding& each) {
      return each.code == Code::not_replayable || each.code == Code::too_slow;
    });
  }
  // A wrong program is not told how to be faster, unless speed is what the exercise is about.
  if (is_wrong)
    drop([](const Finding& each) { return is_about_speed(each.code) && !each.is_error(); });
  add_second_looks(findings, evidence_);
  return findings;
}

std::set<std::uint64_t> Standing::frames(bool with_commands) const {
  std::set<std::uint64_t> frames;
  const auto add = [&](const Place& place) {
    frames.insert(place.frames.begin(), place.frames.end());
  };
  for (Finding& each : findings()) for_each_place(each, add);
  for (const auto& [stage, result] : stages_) {
    if (result.last_run == nullptr || result.last_run->started) continue;
    for (const ApiFailure& failure : events_of<ApiFailure>(result.last_run->trace))
      add(failure.place);
  }
  if (!traffic_ || !with_commands) return frames;
  for (const Activity& each : traffic_->activities) add(each.place);
  for (const KernelReport& each : traffic_->kernels) add(each.place);
  return frames;
}

Report Standing::report() const {
  Report report{.exercise = exercise_.id,
                .lesson = exercise_.lesson_title,
                .max_points = exercise_.points,
                .seed = evidence_.seed,
                .device = evidence_.device,
                .findings = distil(findings(), evidence_.lines, exercise_.id.empty()),
                .traffic = traffic_,
                .timing = timing_,
                .sources = evidence_.sources,
                .picture = base64(evidence_.picture)};
  for (const Stage stage : exercise_.stages) {
    const StageResult result = stages_.contains(stage) ? stages_.at(stage)
                               : evidence_.asked.contains(stage)
                                   ? StageResult::skipped("it does not build")
                                   : StageResult::skipped("left out by --stages", Skip::user);
    report.stages.push_back({stage, has_error(result.findings) ? Status::fail : result.status,
                             result.detail, result.skip});
  }
  if (report.traffic) {
    for (Activity& each : report.traffic->activities)
      each.place = located(each.place, evidence_.lines);
    for (KernelReport& each : report.traffic->kernels)
      each.place = located(each.place, evidence_.lines);
  }
  const bool skipped =
      std::ranges::count(report.stages, Status::skipped, &StageReport::status) != 0;
  report.verdict = has_error(report.findings) ? Verdict::fail
                   : skipped                  ? Verdict::incomplete
                                              : Verdict::pass;
  if (may_earn_credit()) report.credits = judge_credits(exercise_, evidence_);
  report.points = std::max(points_for(report, exercise_), credited_points(exercise_, report));
  if (cltutor::is_right_and_safe(report.findings)) report.score = score_;
  if (exercise_.project) report.points = points_of_project(report);
  return report;
}

}  // namespace cltutor
