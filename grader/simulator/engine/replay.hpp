#pragma once

#include "simulator/engine/launch.hpp"

/// A program under `inspect` may not be run twice. So a launch that has findings is run again by
/// itself, from a copy of its memory.
namespace cltutor::simulator {

/// All that a launch can reach, as it was at one time.
class Snapshot {
 public:
  /// Nothing once the program has had its share of copies and of recordings.
  static std::optional<Snapshot> take(const Dispatch& dispatch,
                                      const tracer::RunningLaunch& running);

  /// Calls `run` with the same launch on a further copy.
  void replay(const Dispatch& dispatch,
              const std::function<void(const Dispatch&, const tracer::RunningLaunch&)>& run) const;

 private:
  void for_each_storage(const std::function<void(std::shared_ptr<tracer::Storage>&)>& visit);
  void detach();

  tracer::RunningLaunch running_;
  std::vector<std::shared_ptr<tracer::Storage>> variables_;
  std::vector<Argument> arguments_;
  decltype(tracer::Bridge::svm) svm_;
};

/// Of the faults' moments, and of the requests that may become findings about speed, those that no
/// earlier launch of the kernel has had.
std::vector<LaunchMoment> worth_recording(const std::string& kernel,
                                          const std::vector<LaunchMoment>& faults,
                                          const LaunchTraffic& traffic);

}  // namespace cltutor::simulator
