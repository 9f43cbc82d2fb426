#include "children/student/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "children/student/downloads.hpp"
#include "children/student/mappings.hpp"
#include "children/student/stand_ins.hpp"

namespace cltutor::tracer {
namespace {

// In nanoseconds. None is 0, so that no two moments can be mixed up unnoticed.
constexpr cl_ulong enqueue_cost = 300;
constexpr cl_ulong until_submitted = 100;
constexpr cl_ulong until_started = 200;
constexpr cl_ulong clock_cost = 30;

/// A whole program has no times, and its commands are only for the viewer.
bool is_listed(CommandGraph::Id id) {
  constexpr CommandGraph::Id last_of_program = 100'000;
  return !child_setup().whole_program || (child_setup().lens && id <= last_of_program);
}

}  // namespace

Timeline& timeline() {
  static auto* const shared = new Timeline;
  return *shared;
}

void Timeline::queued(CommandGraph::Id id, cl_event event, const Command& command,
                      const std::vector<CommandGraph::Id>& follows) {
  if (!is_listed(id)) return;
  const auto properties = state().queue_properties[command.queue];
  record(CommandQueued{.id = id,
                       .role = command.role,
                       .queue = reinterpret_cast<std::uintptr_t>(command.queue),
                       .out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                       .device = index_of(devices_of(command.queue).front()),
                       .blocking = command.timing.blocking != CL_FALSE,
                       .follows = follows,
                       .buffer = command.storage ? command.storage->id : 0,
                       .argument = command.storage ? command.storage->argument : "",
                       .bytes = command.bytes,
                       .pinned = is_pinned(command.host),
                       .map_flags = command.map_flags,
                       .queued = now_,
                       .place = command.place});
  if (child_setup().whole_program) return;
  times_[event] = {.queued = now_};
  unflushed_[command.queue].push_back(event);
  now_ += enqueue_cost;
}

void Timeline::flushed(cl_command_queue queue) {
  for (cl_event event : std::exchange(unflushed_[queue], {})) {
    Times& times = times_.at(event);
    if (times.submitted == 0) times.submitted = now_ + until_submitted;
  }
}

double Timeline::seconds_for(const Command& command) {
  const StandIn& device = stand_in(devices_of(command.queue).front());
  const bool is_discrete =
      device.kind.value_or(child_setup().persona.device_class) == DeviceClass::discrete;
  bool moves = true;
  if (command.role == Role::map) {
    moves = is_discrete && command.map_flags != CL_MAP_WRITE_INVALIDATE_REGION;
  } else if (command.role == Role::unmap) {
    moves = is_discrete && command.map_flags != CL_MAP_READ;
  }
  double seconds = device.latency_seconds + static_cast<double>(command.items) * 1e-9;
  if (moves) seconds += static_cast<double>(command.bytes) / device.bytes_per_second;
  if (command.storage && used_buffers_.insert(command.storage->id).second) {
    seconds += 100 * device.latency_seconds;
  }
  ++commands_run_;
  const bool is_disturbed =
      device.disturbs_every != 0 && commands_run_ % device.disturbs_every == 0;
  return is_disturbed ? 4 * seconds : seconds;
}

void Timeline::ran(CommandGraph::Id id, cl_event event, const Command& command,
                   const Footprint& footprint) {
  if (child_setup().whole_program) return is_listed(id) ? record(CommandRan{.id = id}) : void();
  Times& times = times_.at(event);
  if (times.submitted == 0) times.submitted = now_ + until_submitted;
  times.start = std::max(now_, busy_until_) + until_started;
  times.end = busy_until_ = times.start + std::llround(1e9 * seconds_for(command));
  if (command.role != Role::upload || command.timing.blocking == CL_FALSE) catch_up();
  CommandRan ran{.id = id, .submitted = times.submitted, .start = times.start, .end = times.end};
  for (const auto& [buffer, use] : footprint.buffers) {
    if (!use.read.empty()) ran.read.push_back(buffer);
    if (!use.written.empty()) ran.written.push_back(buffer);
  }
  ran.first_bytes = take_first_bytes();
  record(ran);
}

void Timeline::catch_up() {
  now_ = std::max(now_, busy_until_);
}

std::optional<cl_ulong> Timeline::moment(cl_event event, cl_profiling_info name) const {
  const auto found = times_.find(event);
  if (found == times_.end()) return std::nullopt;
  const Times& times = found->second;
  if (name == CL_PROFILING_COMMAND_QUEUED) return times.queued;
  if (name == CL_PROFILING_COMMAND_SUBMIT) return times.submitted;
  if (name == CL_PROFILING_COMMAND_START) return times.start;
  if (name == CL_PROFILING_COMMAND_END) return times.end;
  return std::nullopt;
}

double Timeline::read_clock() {
  now_ += clock_cost;
  return static_cast<double>(now_) * 1e-9;
}

}  // namespace cltutor::tracer
