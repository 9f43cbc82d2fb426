#pragma once

#include "base/messages/message.hpp"

namespace cltutor {

/// Projects are scored by this model, so an assignment stores this number. Raise it with every
/// change to the model, or to what the simulator counts, that moves a cost.
inline constexpr int cost_model_version = 1;

/// The part of a modelled time that every launch has.
constexpr double launch_seconds = 5e-6;

/// A rough time for one launch on a large GPU. It is for putting two forms of a kernel in order,
/// and no verdict rests on it. docs/memory-model.md holds it against an H100.
double modelled_seconds(const LaunchTraffic& traffic, const Profile& profile);

}  // namespace cltutor
