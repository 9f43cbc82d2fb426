#pragma once

#include "verdict/evidence.hpp"

namespace cltutor {

/// A command, as early as its queue, its wait list and the host's waits let a discrete card run it.
struct ScheduledCommand {
  CommandQueued queued{};  ///< Its `queue` counts from 0, in the order of first use.
  std::size_t number = 0;  ///< Among the calls, from 1.
  std::string kernel{};
  std::size_t launch = 0;  ///< `Launch::number`.
  double enqueued_at = 0;
  double start = 0;
  double end = 0;
  bool is_waited_for = false;  ///< The host went on only after its end.
};

/// Modelled, in the order of the calls. The card runs one transfer in each direction at a time, and
/// kernels beside them and each other.
std::vector<ScheduledCommand> model_schedule(const Trace& trace, const Profile& profile);

/// What the viewer shows of one run.
struct Footage {
  std::vector<ScheduledCommand> commands{};  ///< With their lines.
  std::size_t commands_left_out = 0;
  std::string recording{};  ///< Empty if there is none.
};

}  // namespace cltutor
