#pragma once

#include <string>
#include <vector>

#include "base/statistics.hpp"
#include "course/exercise.hpp"

namespace cltutor {

/// The large case of `linear` and `flat` is this many times the small one.
constexpr std::size_t growth_factor = 4;

/// Times taken close together, so that they saw the same machine. A shape uses those it needs.
struct Round {
  double small = 0;
  double large = 0;
  double reference_small = 0;
  double reference_large = 0;
};

double seconds_on(Shape::Clock clock, const Returned& returned);

/// The number that one round says about a shape:
/// - `linear`: the exponent of the growth;
/// - `flat`: the growth, as a share of the growth of the effect's bad probe;
/// - `faster` and `near`: the reference's time over the subject's.
double figure_of(Shape::Kind kind, const Round& round);

Interval expected_band(const Shape& shape);

/// Whether the figures of a good and a bad probe lie clearly on their own sides. For `faster`,
/// the good one must also reach `least_gain`.
bool probes_show(const Shape& shape, double good, double bad, double least_gain = 0);

struct ShapeVerdict {
  enum class Decision { holds, broken, open };

  Decision decision = Decision::open;
  double estimate = 0;
  Interval interval{};
  bool looks_broken = false;  ///< The estimate is on the failing side.
};

/// Failing takes far more evidence than passing, and on a busy machine nothing fails.
ShapeVerdict judge_shape(const Shape& shape, const std::vector<Round>& rounds,
                         bool machine_is_busy);

/// A baseline of `faster` that is slow, and far slower than it has to be, need not be timed again.
/// This is then its shortest time so far, for a round in which the submission took `seconds`.
std::optional<double> settled_baseline(const Shape& shape, const std::vector<Round>& rounds,
                                       double seconds);

/// What a remark needs to put the claim, and a figure for it, into words.
Figures figures_of(const Shape& shape, double figure = 0);

/// What was measured of one shape.
struct ShapeFigures {
  Shape shape{};
  bool shown_by_probes = false;
  double good_probe = 0;
  double bad_probe = 0;
  std::string small_case{};
  std::string large_case{};
  std::vector<Round> rounds{};
  bool was_disturbed = false;  ///< By a busy machine.
  /// Of `linear` on a CPU: the same rounds, by the processor time of the driver's threads.
  std::vector<Round> processor_rounds{};
  bool is_by_processor_time = false;  ///< In a report: those have become the `rounds`.
  ShapeVerdict verdict{};             ///< Only in a report.
};

/// As `judge_shape`. On a busy machine a kernel waits for a core, and processor time leaves that
/// out. It takes in the transfers, though, which may hide a slow kernel. So it lets a shape pass
/// only if the kernels' own shortest times agree, and never lets one fail.
ShapeFigures judged(ShapeFigures figures);

/// What short probes measured of a device.
struct DeviceLimits {
  double copy_bytes_per_second = 0;  ///< Read plus written.
  double transfer_bytes_per_second = 0;
  double launch_seconds = 0;
  double flops = 0;
};

/// Floating-point operations per second, on one input.
struct RateFigures {
  std::string sizes{};
  double flops = 0;
  std::string peer{};
  double peer_flops = 0;  ///< 0 if it was not measured.
};

struct TimingFigures {
  DeviceLimits limits{};
  bool machine_was_busy = false;
  std::vector<ShapeFigures> shapes{};
  std::optional<Recorded> recorded{};  ///< Where this device cannot show the exercise's effect.
  std::optional<RateFigures> rate{};
};

/// The shapes that apply to this device.
std::vector<Shape> shapes_on(const Device& device, const Exercise& exercise);

}  // namespace cltutor
