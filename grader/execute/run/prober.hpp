#pragma once

#include "course/probes.hpp"
#include "execute/run/runner.hpp"

namespace cltutor {

/// Runs probes in a process of their own, which no student's code can reach.
class Prober {
 public:
  /// On a real device.
  Prober(const Kit& kit, const ProbeSet& set, const Device& device);
  /// In a sandbox, the set's kernels must lie in one of its folders.
  Prober(const Kit& kit, const ProbeSet& set, Setup setup, const Sandbox* sandbox = nullptr);

  /// One run on `elements` floats. A probe that fails is an error of the set-up.
  Returned time(const Probe& probe, std::size_t elements);
  void launch() { runner_.launch(); }
  Outcome run(const Probe& probe, std::size_t elements, Mode mode);

 private:
  Runner runner_;
};

}  // namespace cltutor
