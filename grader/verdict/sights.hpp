#pragma once

#include "verdict/report.hpp"

/// Where in the evidence a finding can be watched. No verdict rests on any of this.
namespace cltutor {

/// Those of `safety`, and then that of `traffic`. They point into the evidence.
std::vector<const Outcome*> simulated_runs(const Evidence& evidence);

struct Sight {
  std::size_t finding = 0;  ///< In the report.
  std::size_t run = 0;      ///< Among the `simulated_runs`.
  LaunchMoment moment{};    ///< Without a launch, the finding is about the host.
  std::size_t command = 0;  ///< That it is about, if any.
  std::size_t should_follow = 0;
};

/// One for each finding that has something to show.
std::vector<Sight> sights_of(const Report& report, const Evidence& evidence);

}  // namespace cltutor
