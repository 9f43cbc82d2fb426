#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/project.hpp"
#include "verdict/cost_model.hpp"

namespace cltutor {

/// One row of a cost.
struct CostPart {
  enum class Kind { kernel, launches, copies, bus };

  Kind kind = Kind::kernel;
  std::string kernel{};
  double count = 0;  ///< Launches, or bytes.
  double seconds = 0;
};
inline constexpr auto cost_part_names =
    std::to_array<std::string_view>({"kernel", "launches", "copies", "bus"});

struct Cost {
  std::vector<CostPart> parts{};
  CostFigures total{};
};

/// The modelled cost of all that a replay has done.
Cost cost_of(const Trace& replay, const Profile& profile);

/// From 0 at the slow cost to 1 at the fast one. Each halving of the cost earns the same.
double share_for(double seconds, const Project& project);

/// How a project came by its points.
struct ScoreReport {
  int model_version = cost_model_version;
  Project scale{};
  Cost cost{};  ///< On the input that every check uses.
  /// That cost, unless it is much higher on the input from the seed.
  double scored_seconds = 0;
  std::optional<CostFigures> predicted{};
  std::string prediction_problem{};
  std::optional<double> measured_seconds{};  ///< Of a whole call on the real device.
};

}  // namespace cltutor
