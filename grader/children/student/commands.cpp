#include "children/student/commands.hpp"

#include <optional>

#include "base/text.hpp"
#include "children/student/scheduler.hpp"

namespace cltutor::tracer {
namespace {

struct DeviceWork {
  std::set<cl_command_queue> queues;
  std::vector<cl_event> kernels;
  std::size_t launches = 0;
  std::optional<Place> unwaited_download;
};

DeviceWork& device_work() {
  static auto* const work = new DeviceWork;
  return *work;
}

cl_int submit_to_device(const Command& command) {
  DeviceWork& work = device_work();
  const bool is_device_work = command.role == Role::kernel || command.role == Role::copy;
  const bool timed = state().mode == Mode::timed && is_device_work;
  cl_event own_event = nullptr;
  Timing timing = command.timing;
  if (timed && timing.event == nullptr) timing.event = &own_event;

  cl_int error = CL_SUCCESS;
  {
    const Unlock unlock;
    error = command.issue(timing);
  }
  if (error != CL_SUCCESS) return error;

  if (work.queues.insert(command.queue).second) DRIVER(clRetainCommandQueue)(command.queue);
  if (command.role == Role::kernel) ++work.launches;
  if (timed) {
    if (own_event == nullptr) DRIVER(clRetainEvent)(*timing.event);
    work.kernels.push_back(*timing.event);
  }
  if (timing.blocking != CL_FALSE) {
    note_wait();
  } else if (command.role == Role::download) {
    work.unwaited_download = command.place;
  }
  return CL_SUCCESS;
}

}  // namespace

Figures figures_of(const Command& command, const std::string& prefix) {
  return {{prefix + "command", name_in(role_names, command.role)},
          {prefix + "launched", command.kernel}};
}

std::optional<Detail> in_default_context(cl_command_queue queue) {
  auto* const context = query<cl_context>(DRIVER(clGetCommandQueueInfo), queue, CL_QUEUE_CONTEXT);
  if (!state().default_contexts.contains(context)) return std::nullopt;
  return cause("call.default_queue");
}

cl_int submit(Command command, const std::function<void()>& accepted) {
  const char* const call = command.call;
  const bool blocking = command.timing.blocking != CL_FALSE;
  const auto explain = std::move(command.explain);
  cl_command_queue queue = command.queue;
  const std::span waits(command.timing.wait_list,
                        command.timing.wait_list == nullptr ? 0 : command.timing.wait_count);
  if (const cl_int error = refuse_released(call, waits, CL_INVALID_EVENT_WAIT_LIST)) return error;
  // The caller may let the command's own event take the place of one in its list.
  const std::vector<cl_event> follows(waits.begin(), waits.end());
  CommandGraph::Id id = 0;
  const cl_int error =
      simulating() ? scheduler().add(std::move(command), id) : submit_to_device(command);
  if (error == CL_INVALID_CONTEXT)
    return outcome(call, error, in_default_context(queue).value_or(Detail{}));
  if (error != CL_SUCCESS) return outcome(call, error, explain ? explain() : Detail{});
  if (accepted) accepted();
  if (!simulating() || !blocking) return CL_SUCCESS;
  scheduler().wait_for({id});
  return outcome(call,
                 has_failed(follows) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
}

cl_int refuse_released(const char* call, std::span<const cl_event> events, cl_int error) {
  for (cl_event event : events) {
    if (const std::optional<Place> place = place_of_release(event))
      return outcome(call, error, {{{"call.released_event", {}, *place}}, true});
  }
  return CL_SUCCESS;
}

bool has_failed(std::span<const cl_event> events) {
  return std::ranges::any_of(events, [](cl_event event) {
    return query<cl_int>(DRIVER(clGetEventInfo), event, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0;
  });
}

void note_wait() {
  device_work().unwaited_download.reset();
}

void drain_device(Returned& returned) {
  const DeviceWork work = std::exchange(device_work(), {});
  // Also in a timed call, where returning early must not pay.
  if (work.unwaited_download)
    tell_grader(unwaited_at_return({.role = Role::download, .place = *work.unwaited_download}));

  const Unlock unlock;
  for (cl_command_queue queue : work.queues) DRIVER(clFlush)(queue);
  for (cl_command_queue queue : work.queues) {
    outcome("clFinish", DRIVER(clFinish)(queue));
    DRIVER(clReleaseCommandQueue)(queue);
  }
  for (cl_event event : work.kernels) {
    const auto at = [&](cl_profiling_info moment) {
      return query<cl_ulong>(DRIVER(clGetEventProfilingInfo), event, moment);
    };
    const cl_ulong nanoseconds = at(CL_PROFILING_COMMAND_END) - at(CL_PROFILING_COMMAND_START);
    returned.kernel_seconds += static_cast<double>(nanoseconds) * 1e-9;
    DRIVER(clReleaseEvent)(event);
  }
  returned.launches = work.launches;
}

}  // namespace cltutor::tracer
