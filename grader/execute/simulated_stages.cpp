// The stages `safety` and `traffic`.
#include <algorithm>

#include "execute/subject.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/second_looks.hpp"

namespace cltutor {
namespace {

constexpr std::size_t wanted_groups = 4;
constexpr std::size_t max_growth = 256;

/// A launch of a fixed, large size makes every case slow. Past this, the first few cases must do.
constexpr std::uint64_t enough_steps = 2'000'000'000;
constexpr std::size_t min_cases = 2;

class SafetyRun {
 public:
  SafetyRun(const Subject& subject, const Evidence& setting, const std::atomic<bool>& cancelled)
      : subject_(subject), setting_(setting), cancelled_(cancelled) {}

  std::vector<SimulatedCase> run() {
    const DeviceClass first = subject_.exercise.simulate_as;
    run_as(first);
    // Code that asks what the device is may have a branch for each kind.
    for (const auto other : {DeviceClass::cpu, DeviceClass::integrated, DeviceClass::discrete}) {
      if (asked_kind_ && other != first && !ended_ && !has_error(so_far_.findings)) run_as(other);
    }
    return std::move(cases_);
  }

 private:
  void run_as(DeviceClass device_class) {
    RunnerOptions options = subject_.in_simulator(
        {.device_class = device_class, .max_group_size = subject_.options.max_group_size});
    options.cancelled = &cancelled_;
    const std::unique_ptr<Session> session = subject_.open(std::move(options));
    const Exercise& exercise = subject_.exercise;
    const std::size_t cases_before = cases_.size();
    steps_ = most_groups_ = 0;
    for (const Sizes& sizes : exercise.small_cases) {
      if (steps_ > enough_steps && cases_.size() - cases_before >= min_cases) break;
      if (!ended_) run_case(*session, sizes);
    }

    // Races between groups need several groups, however much work each of them takes on.
    Sizes sizes = exercise.small_cases.front();
    for (std::size_t growth = 1; growth < max_growth && wants_more_groups();) {
      for (Size& size : sizes) {
        if (std::ranges::count(exercise.grows, size.name) == 0) continue;
        const std::size_t factor = exercise.grows.size() == 1 ? 4 : 2;
        size.value = size.value * factor + 1;
        growth *= factor;
      }
      run_case(*session, sizes);
    }
  }

  [[nodiscard]] bool wants_more_groups() const {
    return most_groups_ > 0 && most_groups_ < wanted_groups && !subject_.exercise.grows.empty() &&
           subject_.exercise.on_device && !subject_.exercise.has_samples && !ended_ &&
           !has_error(so_far_.findings) && steps_ < enough_steps / 10;
  }

  /// For the first wrong answer that no broken rule explains.
  [[nodiscard]] bool wants_store(const SimulatedCase& each) const {
    const Outcome& run = each.run;
    return !run.ending && !run.judged.passed && !run.judged.output.empty() && run.calls == 1 &&
           !has_error(so_far_.findings) && !has_error(judge_faults(subject_.exercise, run));
  }

  void run_case(Session& session, const Sizes& sizes) {
    subject_.options.on_step("safety: " + describe(sizes));
    SimulatedCase& each = cases_.emplace_back();
    const Outcome& run = each.run = session.run(subject_.make_case(sizes), {.mode = Mode::strict});
    while (const std::optional<Code> code =
               next_suspect(so_far_, subject_.exercise, setting_, each)) {
      each.pardoned[*code] = session.run(run.given, {.mode = Mode::strict, .forgiven = code});
    }
    if (wants_store(each)) {
      each.watched = session.run(
          run.given, {.mode = Mode::strict,
                      .watched = OutputElement{run.judged.output, run.judged.first_wrong}});
    }
    steps_ += run.steps;
    ended_ = run.ending.has_value();
    asked_kind_ |= !events_of<AskedDeviceKind>(run.trace).empty();
    for (const Launch& launch : events_of<Launch>(run.trace))
      most_groups_ = std::max(most_groups_, launch.groups());

    const bool had_error = has_error(so_far_.findings);
    add_simulated(so_far_, subject_.exercise, setting_, each);
    // How a run ended is better told later, when the device and the sanitizers have had their say.
    if (!ended_ && !had_error && has_error(so_far_.findings)) tell_early(each);
  }

  void tell_early(const SimulatedCase& last) const {
    Evidence seen = setting_;
    seen.safety = {last};
    Findings findings = so_far_.findings;
    for (Finding& each : findings) {
      if (each.code == Code::wrong_result) name_store(each, seen);
    }
    subject_.tell_early(std::move(findings));
  }

  const Subject& subject_;
  const Evidence& setting_;
  const std::atomic<bool>& cancelled_;
  std::vector<SimulatedCase> cases_;
  StageResult so_far_;
  std::size_t most_groups_ = 0;
  std::uint64_t steps_ = 0;
  bool ended_ = false;
  bool asked_kind_ = false;
};

}  // namespace

std::vector<SimulatedCase> safety_stage(const Subject& subject, const Evidence& setting,
                                        const std::atomic<bool>& cancelled) {
  return SafetyRun(subject, setting, cancelled).run();
}

Outcome traffic_stage(const Subject& subject) {
  // A launch that is sized by the device sees a large one.
  constexpr std::size_t compute_units = 64;
  const Exercise& exercise = subject.exercise;
  subject.options.on_step("traffic: " + describe(exercise.traffic_case));
  if (exercise.project) return record_plan(subject);
  return subject
      .open(subject.in_simulator(
          {.device_class = exercise.simulate_as, .compute_units = compute_units}))
      ->run(subject.make_case(exercise.traffic_case), {.mode = Mode::traffic});
}

}  // namespace cltutor
