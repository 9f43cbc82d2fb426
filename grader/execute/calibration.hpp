#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/background.hpp"
#include "execute/run/prober.hpp"
#include "verdict/report.hpp"

namespace cltutor {

/// Samples the number of other threads that want a core, at moments when ours are idle.
class LoadWatch {
 public:
  void sample();
  [[nodiscard]] bool is_busy() const;

 private:
  std::vector<double> others_;
};

/// How a shape's two cases differ, for a probe.
struct Variation {
  std::size_t elements = 0;
  std::size_t parameter = 0;  ///< If not 0, this is what varies, and the elements stay.
};

/// What probes say of one device. Each answer is kept, per device and driver, unless the machine
/// was busy.
class Calibration {
 public:
  /// `before_measuring` is called whenever an answer has not been kept.
  Calibration(
      Kit kit, Device device, std::function<void()> before_measuring = [] {});

  DeviceLimits limits();

  /// The size of one array in a timed case: large enough to leave caches and launch costs behind,
  /// and small enough for the device.
  std::size_t array_bytes();

  /// The kernel time of a library's matrix product; 0 where that library does not run.
  double peer_seconds(const std::string& peer, const Sizes& sizes);

  /// Runs the shape's good and bad probe in the place of a submission.
  ShapeFigures try_shape(const Shape& shape, const Variation& variation);

  /// Starts the probes' process, if `time_reference` is going to need it.
  void prepare_reference(const Shape& shape, const Variation& variation);
  /// Fills in the reference times of one round.
  void time_reference(const Shape& shape, const Variation& variation, double moved_bytes,
                      Round& round);

  [[nodiscard]] bool saw_busy_machine() const { return saw_busy_machine_; }

 private:
  using Numbers = std::vector<double>;

  Prober& prober();
  double time(Probe probe, Shape::Clock clock, Variation variation, bool small);
  double median_time(const std::string& probe, Shape::Clock clock, std::size_t elements);
  double figure_of_probe(const Probe& probe, const Shape& shape, const Variation& variation);
  Numbers remembered(const std::string& what, std::size_t count,
                     const std::function<Numbers()>& measure);

  Kit kit_;
  Device device_;
  std::function<void()> before_measuring_;
  ProbeSet probes_;
  std::optional<Prober> prober_;
  std::optional<Background<void>> first_call_;  ///< It has `prober_` to itself.
  LoadWatch load_;
  bool saw_busy_machine_ = false;
};

/// The array size for a device with these limits.
std::size_t timed_array_bytes(const Device& device, const DeviceLimits& limits);

/// An exercise's timing case is written for arrays of this size.
constexpr std::size_t base_array_bytes = 4 * mebibyte;

}  // namespace cltutor
