#include "verdict/schedule.hpp"

#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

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
    ScheduledCommand& command = commands.emplace_back(ScheduledCommand{queued});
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
    double unshared = 0;
    double& bus = role == Role::upload || role == Role::unmap   ? free_from_[0]
                  : role == Role::download || role == Role::map ? free_from_[1]
                                                                : unshared;
    command.start = std::max(command.start, bus);
    bus = command.end = command.start + seconds_of(command);
    if (!awaited_ || command.end >= commands[*awaited_].end) awaited_ = index;
  }

  std::vector<Launch> launches_;
  std::size_t launched_ = 0;
  std::map<std::size_t, double> kernel_seconds_;
  std::map<std::size_t, std::size_t> indices_;
  std::map<std::size_t, std::size_t> queues_;
  std::array<double, 2> free_from_{};
  double host_time_ = 0;
  std::optional<std::size_t> awaited_;
};

}  // namespace

std::vector<ScheduledCommand> model_schedule(const Trace& trace, const Profile& profile) {
  return Scheduling(trace, profile).commands;
}

}  // namespace cltutor
