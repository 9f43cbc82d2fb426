#pragma once

#include "base/files.hpp"
#include "verdict/schedule.hpp"
#include "verdict/sights.hpp"

/// Getting what the viewer shows.
namespace cltutor {

/// The steps of one recording in a report. Four of them and the viewer fit into its limit.
constexpr std::size_t report_recording_bytes = 300'000;

/// The commands of a run around the one that the sight is about. `program` has their lines.
Footage commands_of(const Evidence& evidence, const Sight& sight, const fs::path& program);

/// The recording in a trace that has this moment, or else its line. Empty if there is none.
std::string recording_in(const Trace& trace, const LaunchMoment& moment,
                         const std::string& kernel = "");

}  // namespace cltutor
