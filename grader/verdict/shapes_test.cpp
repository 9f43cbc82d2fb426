#include "verdict/shapes.hpp"

#include <cltutor/catch.hpp>

#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "course/toml_table.hpp"
#include "execute/calibration.hpp"

using namespace cltutor;

namespace {

using Decision = ShapeVerdict::Decision;

const Shape linear{.kind = Shape::Kind::linear};
const Shape flat{.kind = Shape::Kind::flat};
const Shape faster{.kind = Shape::Kind::faster, .ratio = 1.3};
const Shape near{.kind = Shape::Kind::near, .ratio = 0.6};

/// Samples 500 runs as the stage does, and counts their verdicts. Noise only ever adds time: a
/// little to every sample, and up to `spike` times more to one in five.
std::map<Decision, int> verdicts(const Shape& shape, const Round& truth, double spike,
                                 bool busy = false) {
  std::mt19937 random(7);  // The same samples in every run.
  const auto uniform = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  const auto noisy = [&](double seconds) {
    const double jitter = 0.1 * uniform();
    return seconds * (1 + jitter + (uniform() < 0.2 ? spike * uniform() : 0));
  };
  std::map<Decision, int> counts;
  for (int run = 0; run < 500; ++run) {
    std::vector<Round> rounds;
    Decision decision = Decision::open;
    while (decision == Decision::open && rounds.size() < 40) {
      rounds.push_back({noisy(truth.small), noisy(truth.large), noisy(truth.reference_small),
                        noisy(truth.reference_large)});
      decision = judge_shape(shape, rounds, busy).decision;
    }
    ++counts[decision];
  }
  return counts;
}

}  // namespace

TEST_CASE("only a baseline that is far beyond doubt is spared further rounds") {
  const auto after = [](std::initializer_list<double> baselines, double seconds,
                        const Shape& shape = faster) {
    std::vector<Round> rounds;
    for (const double each : baselines) rounds.push_back({.large = 1e-4, .reference_large = each});
    return settled_baseline(shape, rounds, seconds);
  };
  CHECK(after({0.3, 0.2}, 1e-4) == 0.2);
  CHECK(after({0.2, 0.3, 0.2}, 0.0015) == 0.2);
  CHECK_FALSE(after({0.2, 0.3, 0.2}, 0.0016));
  CHECK_FALSE(after({0.2}, 1e-4));
  CHECK_FALSE(after({0.2, 1e-4, 0.2}, 1e-4));
  CHECK_FALSE(after({0.04, 0.04}, 1e-6));
  CHECK_FALSE(after({0.3, 0.2}, 1e-4, near));
}

TEST_CASE("the interval of a median follows the binomial table") {
  const auto interval = [](std::size_t count) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    return median_interval(values, 0.025);
  };
  CHECK_FALSE(interval(5));
  CHECK(interval(6)->low == 1);
  CHECK(interval(20)->low == 6);
  CHECK(interval(20)->high == 15);
}

TEST_CASE("right answers never fail, even when one sample in five takes 2.5 times as long") {
  for (const auto& [shape, truth] : {std::pair(linear, Round{1, 4}),
                                     {linear, Round{1, std::pow(4, 1.4)}},  // Across a cache edge.
                                     {flat, Round{0.2, 0.2, 1, 4}},
                                     {faster, Round{0, 1, 0, 1.7}},
                                     {near, Round{0, 1, 0, 0.85}}}) {
    auto counts = verdicts(shape, truth, 1.5);
    CHECK(counts[Decision::broken] == 0);
    CHECK(counts[Decision::open] < 25);
  }
}

TEST_CASE("slow answers never pass, and fail on a quiet machine") {
  for (const auto& [shape, truth] : {std::pair(linear, Round{1, 16}),
                                     {flat, Round{1, 4, 1, 4}},
                                     {faster, Round{0, 1, 0, 1}},
                                     {near, Round{0, 1, 0, 0.3}}}) {
    CHECK(verdicts(shape, truth, 0)[Decision::broken] == 500);
    CHECK(verdicts(shape, truth, 1.5)[Decision::holds] == 0);
    CHECK(verdicts(shape, truth, 5, true)[Decision::open] == 500);
  }
}

TEST_CASE("time that fixed costs dominate, or that grows a little, is unclear and not wrong") {
  CHECK(verdicts(flat, {1, 2.2, 1, 4}, 0)[Decision::open] == 500);
  CHECK(verdicts(linear, {1, 1.1}, 0)[Decision::open] == 500);
}

TEST_CASE("on recorded samples, no prefix fails a solution or passes a skeleton") {
  const TomlTable recorded =
      TomlTable::read(fs::path(__FILE__).replace_filename("recorded_rounds.toml"));
  REQUIRE_FALSE(recorded.tables("runs").empty());
  for (const TomlTable& run : recorded.tables("runs")) {
    INFO(run.text("of"));
    const Shape shape{.kind = run.choice<Shape::Kind>("kind", shape_names)};
    const bool is_right = run.text("of").ends_with("solution");
    const bool busy = run.flag("busy", false);
    std::vector<Round> rounds;
    for (const TomlTable& round : run.tables("rounds")) {
      rounds.push_back({round.number("small"), round.number("large"),
                        round.number("reference_small", 0), round.number("reference_large", 0)});
      CHECK(judge_shape(shape, rounds, busy).decision !=
            (is_right ? Decision::broken : Decision::holds));
    }
    if (!busy && !is_right) CHECK(judge_shape(shape, rounds, busy).decision == Decision::broken);
  }
}

TEST_CASE("a shape counts only where the probes show it") {
  CHECK(probes_show(faster, 6, 1));
  CHECK_FALSE(probes_show(faster, 1.35, 1));
  CHECK(probes_show(faster, 6, 1, 3));
  CHECK_FALSE(probes_show(faster, 2, 1, 3));
  CHECK(probes_show(flat, 0.02, 1));
  CHECK_FALSE(probes_show(flat, 0.9, 1));  // A GPU that shares memory, with a driver that copies.
  CHECK_FALSE(probes_show(linear, 1, 1.2));
}

TEST_CASE("timed arrays grow with the device, and fit into a small one") {
  const auto mebibytes = [](DeviceClass kind, std::size_t memory, double bytes_per_second) {
    const Device device{.device_class = kind,
                        .memory_bytes = memory * mebibyte,
                        .max_buffer_bytes = memory * mebibyte / 4,
                        .cache_bytes = mebibyte};
    return timed_array_bytes(device,
                             {.copy_bytes_per_second = bytes_per_second, .launch_seconds = 1e-5}) /
           mebibyte;
  };
  CHECK(mebibytes(DeviceClass::cpu, 16384, 2e10) == 4);
  CHECK(timed_array_bytes({.compute_units = 64}, {}) == 16 * mebibyte);
  // Waking many cores can take as long as copying 16 MiB. Two cores that are slow to start are
  // busy.
  const DeviceLimits slow_to_start{.copy_bytes_per_second = 8e10, .launch_seconds = 2e-4};
  CHECK(timed_array_bytes({.compute_units = 16}, slow_to_start) == 32 * mebibyte);
  CHECK(timed_array_bytes({.compute_units = 2}, slow_to_start) == 4 * mebibyte);
  CHECK(mebibytes(DeviceClass::integrated, 4096, 4e10) == 16);
  CHECK(mebibytes(DeviceClass::integrated, 128, 4e10) == 8);
  CHECK(mebibytes(DeviceClass::discrete, 81920, 3e12) == 64);
}

TEST_CASE(
    "a fit finds any power, and no verdict depends on the unit of time or the order of rounds") {
  std::mt19937 random(13);
  const auto uniform = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(random()) / std::mt19937::max());
  };
  for (int turn = 0; turn < 500; ++turn) {
    const double power = uniform(0, 2.5);
    std::vector<Round> rounds(6 + random() % 30);
    for (Round& round : rounds)
      round = {uniform(1, 1.03), std::pow(growth_factor, power) * uniform(1, 1.03), 1,
               uniform(2, 8)};
    const ShapeVerdict fit = judge_shape(linear, rounds, false);
    const Interval band = expected_band(linear);
    INFO(power);
    REQUIRE(std::abs(fit.estimate - power) < 0.03);
    REQUIRE((fit.interval.low <= fit.estimate && fit.estimate <= fit.interval.high));
    if (power > band.low + 0.03 && power < band.high - 0.03)
      REQUIRE(fit.decision == Decision::holds);
    if (power < band.low - 0.03 || power > band.high + 0.03)
      REQUIRE(fit.decision != Decision::holds);

    std::vector<Round> scaled = rounds;
    const double unit = std::exp2(std::round(uniform(-20, 4)));
    for (Round& each : scaled)
      each = {each.small * unit, each.large * unit, each.reference_small * unit,
              each.reference_large * unit};
    std::shuffle(scaled.begin(), scaled.end(), random);
    for (const Shape& shape : {linear, flat, faster, near}) {
      REQUIRE(judge_shape(shape, scaled, false).decision ==
              judge_shape(shape, rounds, false).decision);
      REQUIRE(judge_shape(shape, rounds, true).decision != Decision::broken);
    }
  }
}

TEST_CASE("on a busy machine, processor time passes linear kernels and no others") {
  const auto judged_with = [](double growth, double processor_growth, bool is_busy) {
    ShapeFigures figures{.was_disturbed = is_busy};
    for (int round = 0; round < 12; ++round) {
      // Two rounds in three wait for a core, in one case or the other.
      figures.rounds.push_back(
          {1 + (round % 3 == 1 ? 30.0 : 0), growth + (round % 3 == 2 ? 90 : 0)});
      figures.processor_rounds.push_back({3, 3 * processor_growth});
    }
    return judged(figures);
  };
  CHECK(judged_with(4, 4, true).verdict.decision == ShapeVerdict::Decision::holds);
  CHECK(judged_with(4, 4, true).is_by_processor_time);
  CHECK(judged_with(16, 6, true).verdict.decision == ShapeVerdict::Decision::open);
  CHECK(judged_with(4, 16, true).verdict.decision == ShapeVerdict::Decision::open);
  CHECK_FALSE(judged_with(4, 4, false).is_by_processor_time);
}
