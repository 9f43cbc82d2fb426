// Launching kernels.
#include <fmt/format.h>

#include <algorithm>

#include "children/student/audit.hpp"
#include "children/student/commands.hpp"
#include "children/student/kernels.hpp"
#include "children/student/launch_rules.hpp"
#include "children/student/recorder.hpp"
#include "children/student/specialisation.hpp"
#include "children/student/stand_ins.hpp"

using namespace cltutor;
using namespace cltutor::tracer;

namespace {

/// The simulator would need a quarter of an hour for more.
constexpr double max_simulated_items = 0x1p34;

LaunchLimits limits_for(cl_command_queue queue, cl_kernel handle) {
  // Our own entry points, which answer for stand-ins too.
  auto* const device = query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  const auto of_kernel = clGetKernelWorkGroupInfo;
  const auto of_device = clGetDeviceInfo;
  LaunchLimits limits{
      .max_group_size = query<std::size_t>(of_kernel, handle, device, CL_KERNEL_WORK_GROUP_SIZE),
      .required_group = query<std::array<std::size_t, 3>>(of_kernel, handle, device,
                                                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      .local_bytes_used = query<cl_ulong>(of_kernel, handle, device, CL_KERNEL_LOCAL_MEM_SIZE),
      .local_bytes = query<cl_ulong>(of_device, device, CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_bytes = query<cl_ulong>(of_device, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .max_item_sizes =
          query<std::array<std::size_t, 3>>(of_device, device, CL_DEVICE_MAX_WORK_ITEM_SIZES)};
  limits.allows_uneven = simulating() ? simulator::allows_uneven_groups(handle)
                                      : child_setup().offers(Feature::uneven_groups);
  const Kernel& kernel = kernels().at(handle);
  for (cl_uint i = 0; i < kernel.buffers.size(); ++i) {
    if (kernel.buffers[i] && space_of(handle, i) == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
      limits.constant_bytes_used = std::max(limits.constant_bytes_used, kernel.buffers[i]->bytes);
    }
  }
  return limits;
}

cl_int check_arguments(const char* call, cl_kernel handle) {
  const Kernel& kernel = kernels().at(handle);
  const auto about = [&](const char* topic, cl_uint index) {
    Figures figures = describe(handle, index);
    figures.emplace_back("name", kernel.name);
    return cause(topic, figures);
  };
  for (cl_uint i = 0; i < kernel.buffers.size(); ++i) {
    if (!kernel.is_set[i]) {
      return outcome(call, CL_INVALID_KERNEL_ARGS, about("call.unset_argument", i));
    }
    if (kernel.buffers[i] && kernel.buffers[i]->references == 0) {
      return outcome(call, CL_INVALID_MEM_OBJECT, about("call.released_argument", i));
    }
  }
  return CL_SUCCESS;
}

bool is_built_for(cl_command_queue queue, cl_kernel kernel) {
  auto* const program = query<cl_program>(DRIVER(clGetKernelInfo), kernel, CL_KERNEL_PROGRAM);
  return std::ranges::count(devices_of(program), devices_of(queue).front()) != 0;
}

Launch describe_launch(const Kernel& kernel, cl_device_id handle, cl_uint dimensions,
                       const size_t* global, const size_t* local) {
  const StandIn& device = stand_in(handle);
  Launch launch{.kernel = kernel.name,
                .dimensions = dimensions,
                .local_given = local != nullptr,
                .on_cpu_stand_in = device.kind == DeviceClass::cpu,
                .place = here(),
                .kernel_place = kernel.place,
                .program = kernel.source->digest,
                .device = shown_device(handle),
                .number = bridge().launches + 1};
  std::copy_n(global, dimensions, launch.global.begin());
  if (local != nullptr) {
    std::copy_n(local, dimensions, launch.local.begin());
  } else {
    std::size_t most = child_setup().persona.max_group_size;
    for (const std::size_t limit : {device.max_group_size, device.kernel_group_size}) {
      if (limit != 0) most = std::min(most, limit);
    }
    launch.local = choose_group(launch.global, most);
  }
  for (const auto& buffer : kernel.buffers) {
    if (!buffer) continue;
    launch.arguments.push_back({buffer->storage->id, buffer->offset, buffer->bytes});
    if ((buffer->flags & CL_MEM_WRITE_ONLY) == 0) launch.may_read.push_back(buffer->storage->id);
    if ((buffer->flags & CL_MEM_READ_ONLY) == 0) launch.may_write.push_back(buffer->storage->id);
  }
  return launch;
}

void refuse_if_too_large(const Launch& launch) {
  double items = 1;
  for (const std::size_t size : launch.global) items *= static_cast<double>(size);
  if (items <= max_simulated_items) return;
  give_up(fmt::format(
      "the launch of `{}` has {:.0f} work-items, and the simulator takes at most {:.0f}",
      launch.kernel, items, max_simulated_items));
}

bool is_chosen(const Launch& launch) {
  static std::size_t launches = 0;
  const LaunchChoice& chosen = child_setup().chosen;
  if (!chosen.kernel.empty() && chosen.kernel != launch.kernel) return false;
  return ++launches >= chosen.first && launches <= chosen.last;
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  const Lock lock;
  if (queue == nullptr) return outcome(__func__, CL_INVALID_COMMAND_QUEUE);
  if (!kernels().contains(handle)) return outcome(__func__, CL_INVALID_KERNEL);
  if (dimensions < 1 || dimensions > 3) return outcome(__func__, CL_INVALID_WORK_DIMENSION);
  // Since OpenCL 2.1 an empty range is legal. The exercises are written for any device.
  if (child_setup().whole_program &&
      (global == nullptr || std::count(global, global + dimensions, 0) != 0))
    return clEnqueueMarkerWithWaitList(queue, count, waits, event);
  if (global == nullptr) return outcome(__func__, CL_INVALID_GLOBAL_WORK_SIZE);
  if (const cl_int error = check_arguments(__func__, handle)) return error;
  if (has_stand_ins() && !is_built_for(queue, handle)) {
    const bool is_foreign =
        query<cl_context>(DRIVER(clGetKernelInfo), handle, CL_KERNEL_CONTEXT) !=
        query<cl_context>(DRIVER(clGetCommandQueueInfo), queue, CL_QUEUE_CONTEXT);
    const std::optional<Detail> detail = is_foreign ? in_default_context(queue) : std::nullopt;
    return outcome(__func__, CL_INVALID_PROGRAM_EXECUTABLE,
                   detail.value_or(cause("call.built_elsewhere")));
  }

  const Kernel& kernel = kernels().at(handle);
  const auto running = std::make_shared<RunningLaunch>(
      RunningLaunch{describe_launch(kernel, devices_of(queue).front(), dimensions, global, local),
                    kernel.source, kernel.buffers});
  const Launch& launch = running->launch;
  const auto refusal = [&] { return refuse_launch(launch, limits_for(queue, handle)); };
  if (auto failure = simulating() || has_stand_ins() ? refusal() : std::nullopt) {
    failure->place = launch.place;
    failure->device = launch.device;
    tell_grader(*failure);
    return failure->error;
  }
  if (simulating()) {
    refuse_if_too_large(launch);
    running->is_chosen = is_chosen(launch);
    running->launch.local_bytes = limits_for(queue, handle).local_bytes_used;
  }

  std::vector<std::string> parameters;
  for (cl_uint i = 0; simulating() && i < kernel.buffers.size(); ++i)
    parameters.push_back(parameter_of(handle, i));
  std::function<void()> before = [running] { bridge().launch = running.get(); };
  if (bridge().rules.records_plan) {
    std::array<std::size_t, 3> first{};
    if (offset != nullptr) std::copy_n(offset, dimensions, first.begin());
    before = [before, running, kernel, first] {
      before();
      plan_launch(kernel, running->launch, first);
    };
  }
  const auto issue = [&](const Timing& t) {
    if (state().mode == Mode::spoil) {
      return DRIVER(clEnqueueMarkerWithWaitList)(queue, t.wait_count, t.wait_list, t.event);
    }
    return DRIVER(clEnqueueNDRangeKernel)(queue, handle, dimensions, offset, global, local,
                                          t.wait_count, t.wait_list, t.event);
  };
  return submit({.call = __func__,
                 .queue = queue,
                 .timing = {CL_FALSE, count, waits, event},
                 .role = Role::kernel,
                 .place = launch.place,
                 .issue = issue,
                 .explain =
                     [&] {
                       return Detail{refusal().value_or(ApiFailure{}).details, true};
                     },
                 .before = std::move(before),
                 .objects = running->arguments,
                 .kernel = kernel.name,
                 .parameters = std::move(parameters),
                 .items = launch.items()},
                [&] {
                  audit_launch();
                  note_group_size(launch.local_given);
                  ++bridge().launches;
                  record(launch);
                });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                     cl_event* event) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, count, waits, event);
}
