#include "verdict/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.hpp"

namespace cltutor {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

// One chance in 50 of a pass by luck at the very edge of the band, and far less away from it.
// Six rounds can then pass, and eleven can fail.
constexpr double risk_to_pass = 0.02;
constexpr double risk_to_pass_when_busy = 0.002;
constexpr double risk_to_fail = 0.0005;

/// Only too slow is wrong: time that grows less than linearly means that fixed costs dominate.
bool is_too_slow(const Shape& shape, double figure) {
  const Interval band = expected_band(shape);
  const bool is_growth = shape.kind == Shape::Kind::linear || shape.kind == Shape::Kind::flat;
  return is_growth ? figure > band.high : figure < band.low;
}

/// Honest answers can lie a little outside the band: a wait after each launch makes `flat` grow.
bool is_far_too_slow(const Shape& shape, double figure) {
  if (shape.kind == Shape::Kind::flat) return figure > 0.6;
  return shape.kind == Shape::Kind::linear ? figure > 1.8 : is_too_slow(shape, figure);
}

/// Noise only ever adds time, so the shortest of each are the closest to the truth.
Round shortest_of(const std::vector<Round>& rounds) {
  Round shortest = rounds.front();
  for (const auto time :
       {&Round::small, &Round::large, &Round::reference_small, &Round::reference_large}) {
    shortest.*time = std::ranges::min(rounds, {}, time).*time;
  }
  return shortest;
}

}  // namespace

double seconds_on(Shape::Clock clock, const Returned& returned) {
  constexpr double tick = 1e-7;  // Keeps ratios finite.
  const double host = returned.wall_seconds - returned.kernel_seconds;
  return std::max(tick, clock == Shape::Clock::kernels ? returned.kernel_seconds
                        : clock == Shape::Clock::wall  ? returned.wall_seconds
                                                       : host);
}

double figure_of(Shape::Kind kind, const Round& round) {
  if (kind == Shape::Kind::linear)
    return std::log(round.large / round.small) / std::log(growth_factor);
  if (kind != Shape::Kind::flat) return round.reference_large / round.large;
  // Noise that hits the small reference must not shrink the yardstick to nothing.
  const double yardstick =
      std::max(round.reference_large - round.reference_small, round.reference_large / 2);
  return (round.large - round.small) / yardstick;
}

Interval expected_band(const Shape& shape) {
  // Falling out of a cache gives linear work an exponent of 1.4 and more; quadratic work has 2.
  if (shape.kind == Shape::Kind::linear) return {0.3, 1.75};
  if (shape.kind == Shape::Kind::flat) return {-unbounded, 0.25};
  return {shape.ratio, unbounded};
}

bool probes_show(const Shape& shape, double good, double bad, double least_gain) {
  constexpr double margin = 1.1;
  if (shape.kind == Shape::Kind::faster && good < least_gain) return false;
  const bool is_ratio = shape.kind == Shape::Kind::faster || shape.kind == Shape::Kind::near;
  return expected_band(shape).contains(is_ratio ? good / margin : good * margin) &&
         is_too_slow(shape, bad);
}

ShapeVerdict judge_shape(const Shape& shape, const std::vector<Round>& rounds,
                         bool machine_is_busy) {
  std::vector<double> figures;
  figures.reserve(rounds.size());
  for (const Round& round : rounds) figures.push_back(figure_of(shape.kind, round));
  ShapeVerdict verdict{.estimate = median(figures)};
  if (figures.empty()) return verdict;
  verdict.looks_broken = is_far_too_slow(shape, verdict.estimate);

  const double risk = verdict.looks_broken ? risk_to_fail
                      : machine_is_busy    ? risk_to_pass_when_busy
                                           : risk_to_pass;
  const std::optional<Interval> interval = median_interval(figures, risk);
  verdict.interval =
      interval.value_or(Interval{std::ranges::min(figures), std::ranges::max(figures)});
  if (!interval) return verdict;
  const Interval band = expected_band(shape);
  const std::array evidence{interval->low, interval->high,
                            figure_of(shape.kind, shortest_of(rounds))};
  if (std::ranges::all_of(evidence, [&](double figure) { return band.contains(figure); })) {
    verdict.decision = ShapeVerdict::Decision::holds;
  } else if (!machine_is_busy && std::ranges::all_of(evidence, [&](double figure) {
               return is_far_too_slow(shape, figure);
             })) {
    verdict.decision = ShapeVerdict::Decision::broken;
  }
  return verdict;
}

std::optional<double> settled_baseline(const Shape& shape, const std::vector<Round>& rounds,
                                       double seconds) {
  // Noise would have to make the baseline that long, and a hundred times longer, in every round.
  constexpr double least_seconds = 0.05;
  constexpr double least_margin = 100;
  if (shape.kind != Shape::Kind::faster || rounds.size() < 2) return std::nullopt;
  const double shortest = shortest_of(rounds).reference_large;
  if (shortest < std::max(least_seconds, least_margin * shape.ratio * seconds)) return std::nullopt;
  return shortest;
}

ShapeFigures judged(ShapeFigures figures) {
  const Shape& shape = figures.shape;
  figures.verdict = judge_shape(shape, figures.rounds, figures.was_disturbed);
  if (!figures.was_disturbed || figures.verdict.decision != ShapeVerdict::Decision::open ||
      figures.processor_rounds.empty() ||
      !expected_band(shape).contains(figure_of(shape.kind, shortest_of(figures.rounds))))
    return figures;
  const ShapeVerdict steadier = judge_shape(shape, figures.processor_rounds, false);
  if (steadier.decision != ShapeVerdict::Decision::holds) return figures;
  figures.verdict = steadier;
  figures.rounds = figures.processor_rounds;
  figures.is_by_processor_time = true;
  return figures;
}

Figures figures_of(const Shape& shape, double figure) {
  return {{"shape", name_in(shape_names, shape.kind)},
          {"clock", name_in(clock_names, shape.clock)},
          {"vary", shape.vary},
          {"ratio", shape.ratio},
          {"probe", shape.races_skeleton() ? "" : shape.baseline},
          {"figure", figure}};
}

std::vector<Shape> shapes_on(const Device& device, const Exercise& exercise) {
  std::vector<Shape> shapes = exercise.shapes;
  std::erase_if(shapes, [&](const Shape& shape) {
    return std::ranges::count(shape.on, device.device_class) == 0;
  });
  return shapes;
}

}  // namespace cltutor
