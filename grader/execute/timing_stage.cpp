#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "execute/calibration.hpp"
#include "execute/subject.hpp"
#include "verdict/run_findings.hpp"

namespace cltutor {
namespace {

using Clock = std::chrono::steady_clock;
using Decision = ShapeVerdict::Decision;

constexpr std::size_t min_rounds = 6;
constexpr std::size_t max_rounds = 40;
/// On a busy machine more rounds rarely help.
constexpr std::chrono::duration<double> short_budget(1.5);
constexpr std::chrono::duration<double> usual_budget(4);
/// For a GPU's large inputs, and for making sure of a failure.
constexpr std::chrono::duration<double> long_budget(25);

Sizes::iterator size_named(Sizes& sizes, const std::string& name) {
  return std::ranges::find(sizes, name, &Size::name);
}

class TimingRun {
 public:
  TimingRun(const Subject& subject, std::unique_ptr<Session> session,
            std::function<void()> wait_for_quiet)
      : subject_(subject),
        wait_for_quiet_(std::move(wait_for_quiet)),
        calibration_(subject.builder.kit(), subject.options.device,
                     [this] { begin_step("probing the device"); }),
        session_(std::move(session)) {}

  TimingEvidence run(const std::vector<Shape>& shapes) {
    report_.limits = calibration_.limits();
    array_bytes_ = calibration_.array_bytes();
    size_named(large_, subject_.exercise.grows.front())->value *= array_bytes_ / base_array_bytes;
    for (const Shape& shape : shapes) {
      ShapeFigures& each =
          report_.shapes.emplace_back(calibration_.try_shape(shape, variation_of(shape)));
      each.small_case = shape.vary.empty() ? "" : describe(shrunk(large_, shape.vary));
      each.large_case = describe(large_);
    }
    report_.machine_was_busy = calibration_.saw_busy_machine();
    if (std::ranges::any_of(report_.shapes, &ShapeFigures::shown_by_probes)) sample();
    if (subject_.exercise.rate && !evidence_.failed && !evidence_.skeleton_failed)
      measure_rate(*subject_.exercise.rate);
    return evidence_;
  }

 private:
  /// All steps that are told of measure something.
  void begin_step(const std::string& step) {
    wait_for_quiet_();
    subject_.options.on_step("timing: " + step);
  }

  Variation variation_of(const Shape& shape) {
    const bool varies_data =
        shape.vary.empty() || std::ranges::count(subject_.exercise.grows, shape.vary) != 0;
    return {.elements = array_bytes_ / sizeof(float),
            .parameter = varies_data ? 0 : size_named(large_, shape.vary)->value};
  }

  void measure_rate(const Rate& rate) {
    begin_step("arithmetic per second");
    double operations = rate.operations;
    for (const Size& size : large_) operations *= static_cast<double>(size.value);
    while (large_kernel_seconds_.size() < 3) {
      if (!time(large_)) return;
    }
    report_.rate = {.sizes = describe(large_), .flops = operations / median(large_kernel_seconds_)};
    if (rate.peer.empty()) return;
    begin_step(rate.peer + ", which is slow to compile the first time");
    const double seconds = calibration_.peer_seconds(rate.peer, large_);
    report_.rate->peer = rate.peer;
    if (seconds > 0) report_.rate->peer_flops = operations / seconds;
  }

  /// A driver takes long to start, so the processes of the references do that side by side.
  void launch_reference(const Shape& shape) {
    calibration_.prepare_reference(shape, variation_of(shape));
    if (!shape.races_skeleton() || skeleton_) return;
    const Submission untouched = read_submission(subject_.exercise.folder);
    CheckOptions options = subject_.options;
    options.sandbox = nullptr;  // It is the course's own, and out of the student's reach there.
    Subject skeleton{subject_.builder, subject_.exercise, untouched, options, subject_.checker};
    skeleton.runner = subject_.builder.runner(subject_.exercise, untouched).file;
    RunnerOptions timed = skeleton.timed_on_device();
    timed.limits.shared = {};  // `skeleton` does not live as long as its process.
    (skeleton_ = skeleton.open(std::move(timed)))->launch();
  }

  /// The untouched skeleton, on the same sizes. Nothing if it does not get through them.
  std::optional<Returned> time_skeleton() {
    const Outcome outcome =
        skeleton_->run(subject_.make_case(large_, ++calls_), {.mode = Mode::timed});
    evidence_.skeleton_failed = !outcome.is_right();
    return outcome.is_right() ? outcome.returned : std::nullopt;
  }

  void sample() {
    for (const ShapeFigures& each : report_.shapes) {
      if (each.shown_by_probes) launch_reference(each.shape);
    }
    // The first round is for warming up: a driver compiles, and memory is touched.
    if (!take_round(false)) return;
    wait_for_quiet_();
    load_ = {};
    large_kernel_seconds_.clear();
    const Clock::time_point start = Clock::now();
    for (std::size_t round = 1; round <= max_rounds; ++round) {
      begin_step(fmt::format("round {}", round));
      if (!take_round(true)) return;
      if (!wants_another_round(round, Clock::now() - start)) return;
    }
  }

  bool wants_another_round(std::size_t rounds, std::chrono::duration<double> spent) {
    const bool on_cpu = subject_.options.device.device_class == DeviceClass::cpu;
    report_.machine_was_busy = load_.is_busy();
    bool wanted = false;
    for (ShapeFigures& each : report_.shapes) {
      if (!each.shown_by_probes) continue;
      // A GPU's own clock does not care what the host's cores are doing.
      const bool is_disturbed = each.was_disturbed =
          load_.is_busy() && (on_cpu || each.shape.clock != Shape::Clock::kernels);
      const ShapeVerdict verdict = judged(each).verdict;
      const bool is_patient =
          !on_cpu || rounds < min_rounds || (verdict.looks_broken && !is_disturbed);
      const auto budget = is_patient ? long_budget : is_disturbed ? short_budget : usual_budget;
      wanted |= verdict.decision == Decision::open && spent < budget;
    }
    return wanted;
  }

  bool take_round(bool counts) {
    // Keyed by the size that is made small. The order alternates, so that drift favours neither.
    std::map<std::string, Returned> times;
    std::vector<std::string> order{""};
    for (const ShapeFigures& each : report_.shapes) {
      if (each.shown_by_probes && std::ranges::count(order, each.shape.vary) == 0) {
        order.push_back(each.shape.vary);
      }
    }
    if (++rounds_taken_ % 2 == 0) std::reverse(order.begin(), order.end());
    for (const std::string& vary : order) {
      const std::optional<Returned> returned = time(vary.empty() ? large_ : shrunk(large_, vary));
      if (!returned) return false;
      times[vary] = *returned;
    }
    for (ShapeFigures& each : report_.shapes) {
      if (!each.shown_by_probes) continue;
      const Shape& shape = each.shape;
      Round round{.small = shape.vary.empty() ? 0 : seconds_on(shape.clock, times[shape.vary]),
                  .large = seconds_on(shape.clock, times[""])};
      if (const std::optional<double> known = settled_baseline(shape, each.rounds, round.large)) {
        round.reference_large = *known;
      } else if (shape.races_skeleton()) {
        const std::optional<Returned> baseline = time_skeleton();
        if (!baseline) return false;
        round.reference_large = seconds_on(shape.clock, *baseline);
      } else {
        calibration_.time_reference(shape, variation_of(shape), moved_bytes_, round);
      }
      if (!counts) continue;
      each.rounds.push_back(round);
      const Round worked{times[shape.vary].driver_seconds, times[""].driver_seconds};
      if (shape.kind == Shape::Kind::linear && shape.clock == Shape::Clock::kernels &&
          subject_.options.device.device_class == DeviceClass::cpu && worked.small > 0 &&
          worked.large > 0)
        each.processor_rounds.push_back(worked);
    }
    return true;
  }

  /// Every call gets new inputs and has its outputs checked, so an old answer is a wrong one.
  std::optional<Returned> time(const Sizes& sizes) {
    if (!session_) session_ = subject_.open(subject_.timed_on_device());
    load_.sample();
    const Outcome outcome =
        session_->run(subject_.make_case(sizes, ++calls_), {.mode = Mode::timed});
    if (!timed_call_is_good(subject_.exercise, outcome)) {
      stop_at(outcome);
      return std::nullopt;
    }
    const Workload workload(outcome.arguments);
    moved_bytes_ = std::max(moved_bytes_, workload.input_bytes + workload.output_bytes);
    if (sizes == large_)
      large_kernel_seconds_.push_back(seconds_on(Shape::Clock::kernels, *outcome.returned));
    return outcome.returned;
  }

  void stop_at(const Outcome& failed) {
    evidence_.failed = failed;
    evidence_.failed_at_own_size = array_bytes_ != base_array_bytes;
    if (ran_into_limit(failed) || !evidence_.failed_at_own_size) return;
    // These sizes were chosen for this device, so a verdict needs the ones that every device gets.
    // The second call shows an answer that is kept from the first.
    for (int call = 0; call < 2; ++call) {
      const Outcome again = session_->run(
          subject_.make_case(subject_.exercise.timing_case, ++calls_), {.mode = Mode::timed});
      if (ran_into_limit(again)) return;
      if (timed_call_is_good(subject_.exercise, again)) continue;
      evidence_.failed = again;
      evidence_.failed_at_own_size = false;
      return;
    }
  }

  const Subject& subject_;
  std::function<void()> wait_for_quiet_;
  Calibration calibration_;
  TimingEvidence evidence_{.sizes = subject_.exercise.timing_case};
  TimingFigures& report_ = evidence_.figures;
  Sizes& large_ = evidence_.sizes;
  std::size_t array_bytes_ = 0;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Session> skeleton_;
  std::vector<double> large_kernel_seconds_;
  LoadWatch load_;
  std::uint64_t calls_ = 0;
  std::size_t rounds_taken_ = 0;
  double moved_bytes_ = 0;
};

}  // namespace

TimingEvidence timing_stage(const Subject& subject, std::unique_ptr<Session> session,
                            const std::function<void()>& wait_for_quiet) {
  const Exercise& exercise = subject.exercise;
  const std::vector<Shape> shapes = shapes_on(subject.options.device, exercise);
  if (shapes.empty() && !exercise.rate && !exercise.recorded) return {};
  return TimingRun(subject, std::move(session), wait_for_quiet).run(shapes);
}

}  // namespace cltutor
