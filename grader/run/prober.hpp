#pragma once

#include "course/probes.hpp"
#include "run/runner.hpp"

namespace cltutor {

/// Runs probes in a process of their own, which no student's code can reach.
class Prober {
 public:
  /// On a real device.
  Prober(const Kit& kit, const ProbeSet& set, const Device& device);
  Prober(const Kit& kit, const ProbeSet& set, Setup setup);

  /// One run on `elements` floats. A probe that fails is an error of the set-up.
  Returned time(const Probe& probe, std::size_t elements);
  Outcome run(const Probe& probe, std::size_t elements, Mode mode);

 private:
  Runner runner_;
};

}  // namespace cltutor
