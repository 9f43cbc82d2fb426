#include "execute/calibration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <iterator>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

constexpr int probe_rounds = 5;

double other_runnable_threads_after(std::chrono::microseconds pause) {
  std::this_thread::sleep_for(pause);
  return std::max(0.0, os::runnable_threads() - 1);
}

}  // namespace

void LoadWatch::sample() {
  // The threads of the last run need a moment to go to sleep. Those of Intel's CPU driver spin for
  // longer, so a crowd gets a second look.
  const double others = other_runnable_threads_after(std::chrono::microseconds(300));
  others_.push_back(others == 0 ? 0 : other_runnable_threads_after(std::chrono::milliseconds(3)));
}

bool LoadWatch::is_busy() const {
  return median(others_) >= std::max(1.0, std::thread::hardware_concurrency() / 4.0);
}

std::size_t timed_array_bytes(const Device& device, const DeviceLimits& limits) {
  const double seconds = std::max(40e-6, 4 * limits.launch_seconds);
  const auto long_enough = static_cast<std::size_t>(limits.copy_bytes_per_second * seconds / 2);
  // On a CPU the shapes are about growth, which caches do not hide, and the student is waiting.
  // Many cores need more, or waking them takes longer than their share of the work.
  if (device.device_class == DeviceClass::cpu) {
    const std::size_t least =
        std::bit_floor(std::clamp<std::size_t>(device.compute_units / 4, 1, 4));
    return std::clamp(std::bit_ceil(long_enough), least * base_array_bytes,
                      least * least * base_array_bytes);
  }
  const std::size_t wanted =
      std::bit_ceil(std::max({long_enough, 2 * device.cache_bytes, 16 * mebibyte}));
  const std::size_t fits =
      std::bit_floor(std::min(device.max_buffer_bytes / 2, device.memory_bytes / 16));
  return std::max(base_array_bytes, std::min({wanted, fits, 64 * mebibyte}));
}

Calibration::Calibration(Kit kit, Device device, std::function<void()> before_measuring)
    : kit_(std::move(kit)),
      device_(std::move(device)),
      before_measuring_(std::move(before_measuring)),
      probes_(read_probes(kit_.root / "kernels/probes.toml")) {}

Prober& Calibration::prober() {
  if (first_call_) std::exchange(first_call_, std::nullopt)->get();
  if (!prober_) prober_.emplace(kit_, probes_, device_);
  return *prober_;
}

Calibration::Numbers Calibration::remembered(const std::string& what, std::size_t count,
                                             const std::function<Numbers()>& measure) {
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}{}", device_.name, device_.driver, device_.compute_units, what,
                  read_file(probes_.kernels), read_file(kit_.root / "kernels/probes.toml"));
  const fs::path file = kit_.cache / "probes" / digest(key);
  std::ifstream stored(file);
  Numbers numbers{std::istream_iterator<double>(stored), {}};
  if (numbers.size() == count) return numbers;

  before_measuring_();
  load_ = {};
  numbers = measure();
  saw_busy_machine_ |= load_.is_busy();
  if (!load_.is_busy()) write_file(file, fmt::format("{}\n", fmt::join(numbers, " ")));
  return numbers;
}

double Calibration::time(Probe probe, Shape::Clock clock, Variation variation, bool small) {
  if (small) (variation.parameter != 0 ? variation.parameter : variation.elements) /= growth_factor;
  if (variation.parameter != 0) probe.parameter = variation.parameter;
  const double seconds = seconds_on(clock, prober().time(probe, variation.elements));
  load_.sample();
  return seconds;
}

double Calibration::median_time(const std::string& probe, Shape::Clock clock,
                                std::size_t elements) {
  std::vector<double> times;
  for (int round = 0; round <= probe_rounds; ++round) {
    const double seconds = time(probes_.probe(probe), clock, {.elements = elements}, false);
    if (round > 0) times.push_back(seconds);
  }
  return median(times);
}

DeviceLimits Calibration::limits() {
  const Numbers numbers = remembered("limits", 4, [&] {
    const bool is_cpu = device_.device_class == DeviceClass::cpu;
    const std::size_t bytes = std::bit_floor(std::min(
        {(is_cpu ? 16 : 128) * mebibyte, device_.max_buffer_bytes / 2, device_.memory_bytes / 8}));
    const std::size_t elements = bytes / sizeof(float);
    const std::size_t busy_items = is_cpu ? 4096 * device_.compute_units : elements / 32;
    const double operations =
        192.0 * static_cast<double>(probes_.probe("multiply_add").parameter * busy_items);
    const auto both_ways = static_cast<double>(2 * bytes);
    return Numbers{both_ways / median_time("copy_wide", Shape::Clock::kernels, elements),
                   both_ways / median_time("round_trips", Shape::Clock::host, elements),
                   median_time("copy", Shape::Clock::wall, 256),
                   operations / median_time("multiply_add", Shape::Clock::kernels, busy_items)};
  });
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

double Calibration::peer_seconds(const std::string& peer, const Sizes& sizes) {
  const auto [m, n, k] = std::tuple(sizes[0].value, sizes[1].value, sizes[2].value);
  const Probe probe{.name = lower_case(peer), .group = {n, k}, .items = m};
  const std::size_t elements = std::max({m * k, k * n, m * n});
  try {
    if (prober().time(probe, elements).launches == 0) return 0;
    std::vector<double> times(3);
    for (double& each : times) each = prober().time(probe, elements).kernel_seconds;
    return median(times);
  } catch (const Error&) {
    return 0;  // Another library's trouble with this device is no reason to end the check.
  }
}

std::size_t Calibration::array_bytes() {
  return timed_array_bytes(device_, limits());
}

void Calibration::prepare_reference(const Shape& shape, const Variation& variation) {
  if (shape.kind == Shape::Kind::linear || shape.races_skeleton() || prober_) return;
  prober().launch();
  // Its first call makes the arrays, which for a GPU takes longer than a round.
  if (device_.device_class == DeviceClass::cpu) return;
  first_call_.emplace([this, elements = variation.elements](const std::stop_token&) {
    prober_->time(probes_.probe("copy_wide"), elements);
  });
}

void Calibration::time_reference(const Shape& shape, const Variation& variation, double moved_bytes,
                                 Round& round) {
  if (shape.kind == Shape::Kind::flat) {
    const Probe& bad = probes_.effect(shape.effect).bad;
    round.reference_small = time(bad, shape.clock, variation, true);
    round.reference_large = time(bad, shape.clock, variation, false);
  } else if (shape.kind == Shape::Kind::faster && !shape.races_skeleton()) {
    round.reference_large = time(probes_.probe(shape.baseline), shape.clock, variation, false);
  } else if (shape.kind == Shape::Kind::near) {
    const auto copied_bytes = static_cast<double>(2 * sizeof(float) * variation.elements);
    round.reference_large = time(probes_.probe("copy_wide"), shape.clock, variation, false) *
                            moved_bytes / copied_bytes;
  }
}

double Calibration::figure_of_probe(const Probe& probe, const Shape& shape,
                                    const Variation& variation) {
  std::vector<double> figures;
  for (int turn = 0; turn <= probe_rounds; ++turn) {
    Round round;
    if (!shape.vary.empty()) round.small = time(probe, shape.clock, variation, true);
    round.large = time(probe, shape.clock, variation, false);
    if (shape.kind == Shape::Kind::faster) {
      round.reference_large = time(probes_.effect(shape.effect).bad, shape.clock, variation, false);
    } else {
      time_reference(shape, variation, static_cast<double>(2 * sizeof(float) * variation.elements),
                     round);
    }
    if (turn > 0) figures.push_back(figure_of(shape.kind, round));
  }
  return median(figures);
}

ShapeFigures Calibration::try_shape(const Shape& shape, const Variation& variation) {
  const Effect& effect = probes_.effect(shape.effect);
  const std::string what =
      fmt::format("{} {} {} {} {}", shape.effect, name_in(shape_names, shape.kind),
                  name_in(clock_names, shape.clock), variation.elements, variation.parameter);
  const Numbers figures = remembered(what, 2, [&] {
    // In these two shapes the bad probe is the yardstick, so its figure is 1 by definition.
    const bool is_yardstick = shape.kind == Shape::Kind::flat || shape.kind == Shape::Kind::faster;
    return Numbers{figure_of_probe(effect.good, shape, variation),
                   is_yardstick ? 1 : figure_of_probe(effect.bad, shape, variation)};
  });
  return {.shape = shape,
          .shown_by_probes = probes_show(shape, figures[0], figures[1], effect.least_gain),
          .good_probe = figures[0],
          .bad_probe = figures[1]};
}

}  // namespace cltutor
