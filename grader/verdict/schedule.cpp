#include "verdict/schedule.hpp"

#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

/// One direction of the bus. The simulator runs one queue after another, so a later transfer may
/// belong into a gap between earlier ones.
class Direction {
 public:
  /// Returns the start.
  double book(double earliest, double seconds) {
    auto next = starts_.lower_bound(earliest);
    for (; next != starts_.end() && next->second < earliest + seconds; ++next)
      earliest = next->first;
    // Busy stretches that touch are one, so a long run of transfers is passed at once.
    const auto before = starts_.extract(earliest);
    starts_[earliest + seconds] = before ? before.mapped() : earliest;
    return earliest;
  }

 private:
  std::map<double, double> starts_;  ///< Of the busy stretches, by their ends.
};

class Scheduling {
 public:
  Scheduling(const Trace& trace, const Profile& profile) : launches_(events_of<Launch>(trace)) {
    for (const Message& event : trace) {
      if (const auto* const counts = std::get_if<LaunchTraffic>(&event))
        kernel_seconds_[counts->launch.number] = modelled_seconds(*counts, profile);
    }
    // The simulator runs a command only when the host waits for it, or for one that follows it.
    for (const Message& event : trace) {
      if (const auto* const queued = std::get_if<CommandQueued>(&event)) enqueue(*queued);
      // It follows its command, and knows where a read goes.
      const auto* const transfer = std::get_if<Transfer>(&event);
      if (transfer != nullptr && !transfer->argument.empty() && !commands.empty() &&
          commands.back().queued.buffer == transfer->buffer)
        commands.back().queued.argument = transfer->argument;
      const auto* const ran = std::get_if<CommandRan>(&event);
      if (ran != nullptr && indices_.contains(ran->id)) run(indices_.at(ran->id));
    }
    for (std::size_t index = 0; index < commands.size(); ++index) {
      if (commands[index].end == 0) run(index);
    }
  }

  std::vector<ScheduledCommand> commands;

 private:
  void enqueue(const CommandQueued& queued) {
    constexpr double call_seconds = 1e-6;
    if (awaited_) {
      host_time_ = std::max(host_time_, commands[*awaited_].end);
      commands[*std::exchange(awaited_, {})].is_waited_for = true;
    }
    indices_[queued.id] = commands.size();
    ScheduledCommand& command =
        commands.emplace_back(ScheduledCommand{queued, commands.size() + 1});
    command.queued.queue = queues_.try_emplace(queued.queue, queues_.size()).first->second;
    command.enqueued_at = std::exchange(host_time_, host_time_ + call_seconds);
    if (queued.role != Role::kernel || launched_ == launches_.size()) return;
    command.kernel = launches_[launched_].kernel;
    command.launch = launches_[launched_++].number;
  }

  [[nodiscard]] double seconds_of(const ScheduledCommand& command) const {
    if (command.queued.role == Role::other) return 1e-6;
    if (command.queued.role != Role::kernel)
      return bus_latency_seconds + static_cast<double>(command.queued.bytes) / bus_bytes_per_second;
    const auto known = kernel_seconds_.find(command.launch);
    return known == kernel_seconds_.end() ? launch_seconds : known->second;
  }

  void run(std::size_t index) {
    ScheduledCommand& command = commands[index];
    command.start = command.enqueued_at;
    for (const std::size_t id : command.queued.follows) {
      // What is no command is a user event, which the host has set by now.
      const auto known = indices_.find(id);
      const double ready = known != indices_.end() ? commands[known->second].end
                           : id == 0               ? 0
                                                   : host_time_;
      command.start = std::max(command.start, ready);
    }
    const Role role = command.queued.role;
    const double seconds = seconds_of(command);
    if (role == Role::upload || role == Role::unmap)
      command.start = up_.book(command.start, seconds);
    if (role == Role::download || role == Role::map)
      command.start = down_.book(command.start, seconds);
    command.end = command.start + seconds;
    if (!awaited_ || command.end >= commands[*awaited_].end) awaited_ = index;
  }

  std::vector<Launch> launches_;
  std::size_t launched_ = 0;
  std::map<std::size_t, double> kernel_seconds_;
  std::map<std::size_t, std::size_t> indices_;
  std::map<std::size_t, std::size_t> queues_;
  Direction up_;
  Direction down_;
  double host_time_ = 0;
  std::optional<std::size_t> awaited_;
};

}  // namespace

std::vector<ScheduledCommand> model_schedule(const Trace& trace, const Profile& profile) {
  return Scheduling(trace, profile).commands;
}

}  // namespace cltutor
