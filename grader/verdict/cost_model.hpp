#pragma once

#include "base/messages/message.hpp"

namespace cltutor {

/// Projects are scored by this model, so an assignment stores this number. Raise it with every
/// change to the model, or to what the simulator counts, that moves a cost.
inline constexpr int cost_model_version = 1;

/// The part of a modelled time that every launch has.
constexpr double launch_seconds = 5e-6;

// The modelled bus, in round figures.
constexpr double bus_bytes_per_second = 25e9;
constexpr double bus_latency_seconds = 10e-6;

/// Projects are scored on a small GPU. A large one would be done with any input that can be
/// simulated before a launch had started, and the kernels would not matter.
inline Profile project_profile() {
  return {.name = "small32", .units = 4};
}

/// The time that it takes to move these bytes to or from the device's memory.
double memory_seconds(double bytes, const Profile& profile);

/// A rough time for one launch. It is for putting two forms of a kernel in order, and only a
/// project's points rest on it. docs/memory-model.md holds it against an H100.
double modelled_seconds(const LaunchTraffic& traffic, const Profile& profile);

}  // namespace cltutor
