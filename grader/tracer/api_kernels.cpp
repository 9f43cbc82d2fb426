// Kernels, their arguments and their launches.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/text.hpp"
#include "tracer/audit.hpp"
#include "tracer/commands.hpp"
#include "tracer/launch_rules.hpp"

using namespace cltutor;
using namespace cltutor::tracer;

namespace {

/// The simulator would need minutes for more.
constexpr std::size_t max_simulated_items = std::size_t{1} << 22;
constexpr std::size_t max_sampled_groups = std::size_t{1} << 24;

struct Kernel {
  std::string name;
  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<const Memory>> buffers;
  std::vector<bool> is_set;
};

std::map<cl_kernel, Kernel>& kernels() {
  static auto* const all = new std::map<cl_kernel, Kernel>;
  return *all;
}

void add_kernel(cl_kernel handle, cl_program program) {
  const auto count = query<cl_uint>(DRIVER(clGetKernelInfo), handle, CL_KERNEL_NUM_ARGS);
  const auto source = state().sources.find(program);
  kernels()[handle] = {.name = query_text(DRIVER(clGetKernelInfo), handle, CL_KERNEL_FUNCTION_NAME),
                       .source = source != state().sources.end()
                                     ? source->second
                                     : std::make_shared<Source>(Source{.made = here()}),
                       .buffers = std::vector<std::shared_ptr<const Memory>>(count),
                       .is_set = std::vector<bool>(count)};
}

std::string type_of(cl_kernel kernel, cl_uint index) {
  return query_text(DRIVER(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_TYPE_NAME);
}

cl_kernel_arg_address_qualifier space_of(cl_kernel kernel, cl_uint index) {
  return query<cl_kernel_arg_address_qualifier>(DRIVER(clGetKernelArgInfo), kernel, index,
                                                CL_KERNEL_ARG_ADDRESS_QUALIFIER);
}

/// "argument 3 (`uint n`)", as far as the driver knows it.
std::string describe(cl_kernel kernel, cl_uint index) {
  const std::string name =
      query_text(DRIVER(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_NAME);
  if (name.empty()) return fmt::format("argument {}", index);
  return fmt::format("argument {} (`{} {}`)", index, type_of(kernel, index), name);
}

template <typename T>
std::optional<T> value_as(size_t size, const void* value) {
  constexpr std::size_t bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  if (size != bytes || value == nullptr) return std::nullopt;
  T result{};
  std::memcpy(&result, value, bytes);
  return result;
}

/// Arguments that Oclgrind would take, or crash on.
cl_int check_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const char* const call = "clSetKernelArg";
  const cl_kernel_arg_address_qualifier space = space_of(kernel, index);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    if (value == nullptr && size != 0) return CL_SUCCESS;
    return outcome(call, value == nullptr ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE,
                   fmt::format("The kernel's {} is __local, so it takes a size and no value: "
                               "cl::Local(bytes).",
                               describe(kernel, index)));
  }
  if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    cl_mem handle = value_as<cl_mem>(size, value).value_or(nullptr);
    if (handle == nullptr || memory_of(handle)) return CL_SUCCESS;
    return outcome(call, CL_INVALID_MEM_OBJECT,
                   fmt::format("The kernel's {} takes a buffer, and this is none. A kernel cannot "
                               "follow a host pointer; check also the order of the arguments.",
                               describe(kernel, index)));
  }
  if (value == nullptr) return outcome(call, CL_INVALID_ARG_VALUE);
  const std::optional<float> number = value_as<float>(size, value);
  if (number && std::fpclassify(*number) == FP_SUBNORMAL && type_of(kernel, index) == "float") {
    report({.code = Code::wrong_result,
            .weight = Fault::Weight::clue,
            .message = fmt::format("{{here}} seems to pass an integer for {}. OpenCL copies the "
                                   "bytes and does not convert them.",
                                   describe(kernel, index)),
            .here = here()});
  }
  return CL_SUCCESS;
}

/// No query gives the size of an argument, but the simulator takes only the right one.
std::string explain_size(cl_kernel kernel, cl_uint index) {
  constexpr std::array<std::byte, 1024> zeros{};
  for (std::size_t size = 1; size <= zeros.size(); ++size) {
    if (DRIVER(clSetKernelArg)(kernel, index, size, zeros.data()) != CL_SUCCESS) continue;
    return fmt::format(
        " The kernel takes {}.{}", size,
        size > sizeof(cl_ulong)
            ? " A struct is padded to the alignment of its members, and a float3 takes 16 bytes."
            : "");
  }
  return "";
}

LaunchLimits limits_for(cl_command_queue queue, cl_kernel handle) {
  auto* const device = query<cl_device_id>(DRIVER(clGetCommandQueueInfo), queue, CL_QUEUE_DEVICE);
  const auto of_kernel = DRIVER(clGetKernelWorkGroupInfo);
  const auto of_device = DRIVER(clGetDeviceInfo);
  LaunchLimits limits{
      .max_group_size = query<std::size_t>(of_kernel, handle, device, CL_KERNEL_WORK_GROUP_SIZE),
      .required_group = query<std::array<std::size_t, 3>>(of_kernel, handle, device,
                                                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      .local_bytes_used = query<cl_ulong>(of_kernel, handle, device, CL_KERNEL_LOCAL_MEM_SIZE),
      .local_bytes = query<cl_ulong>(of_device, device, CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_bytes = query<cl_ulong>(of_device, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)};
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
  for (cl_uint i = 0; i < kernel.buffers.size(); ++i) {
    if (!kernel.is_set[i]) {
      return outcome(call, CL_INVALID_KERNEL_ARGS,
                     fmt::format("`{}` has no value for {}.", kernel.name, describe(handle, i)));
    }
    if (kernel.buffers[i] && kernel.buffers[i]->references == 0) {
      return outcome(call, CL_INVALID_MEM_OBJECT,
                     fmt::format("The buffer for {} has been released. Setting an argument does "
                                 "not keep a buffer alive.",
                                 describe(handle, i)));
    }
  }
  return CL_SUCCESS;
}

Launch describe_launch(const Kernel& kernel, cl_uint dimensions, const size_t* global,
                       const size_t* local) {
  Launch launch{.kernel = kernel.name,
                .dimensions = dimensions,
                .local_given = local != nullptr,
                .place = here()};
  std::copy_n(global, dimensions, launch.global.begin());
  if (local != nullptr) {
    std::copy_n(local, dimensions, launch.local.begin());
  } else {
    launch.local = choose_group(launch.global, child_setup().persona.max_group_size);
  }
  for (const auto& buffer : kernel.buffers) {
    if (!buffer) continue;
    if ((buffer->flags & CL_MEM_WRITE_ONLY) == 0) launch.may_read.push_back(buffer->storage->id);
    if ((buffer->flags & CL_MEM_READ_ONLY) == 0) launch.may_write.push_back(buffer->storage->id);
  }
  return launch;
}

void refuse_if_too_large(const Launch& launch) {
  const bool sampled = state().mode == Mode::sample;
  double items = 1;
  for (const std::size_t size : launch.global) items *= static_cast<double>(size);
  const std::size_t most = sampled ? max_sampled_groups * launch.group_size() : max_simulated_items;
  if (items <= static_cast<double>(most)) return;
  give_up(
      fmt::format("the launch of `{}` has {:.0f} work-items, and the simulator takes at most {}",
                  launch.kernel, items, most));
}

}  // namespace

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error_out) {
  const Lock lock;
  cl_int error = CL_SUCCESS;
  cl_kernel kernel = DRIVER(clCreateKernel)(program, name, &error);
  std::string detail;
  if (kernel != nullptr) {
    add_kernel(kernel, program);
  } else if (error == CL_INVALID_KERNEL_NAME) {
    const std::vector<std::string> names =
        split(query_text(DRIVER(clGetProgramInfo), program, CL_PROGRAM_KERNEL_NAMES), ';');
    if (simulating() && std::ranges::count(names, name) != 0) {
      give_up(fmt::format("Oclgrind does not support something that `{}` uses", name));
    }
    detail = fmt::format("It asks for `{}`, and the program has {}.", name,
                         names[0].empty() ? "no kernel" : "`" + join(names, "`, `") + "`");
  }
  return outcome(__func__, kernel, error, error_out, detail);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel* made,
                                cl_uint* count_out) {
  const Lock lock;
  cl_uint count = 0;
  const cl_int error = DRIVER(clCreateKernelsInProgram)(program, capacity, made, &count);
  if (error != CL_SUCCESS) return outcome(__func__, error);
  if (count_out != nullptr) *count_out = count;
  for (cl_uint i = 0; made != nullptr && i < count; ++i) add_kernel(made[i], program);
  return error;
}

cl_int clReleaseKernel(cl_kernel kernel) {
  const Lock lock;
  if (query<cl_uint>(DRIVER(clGetKernelInfo), kernel, CL_KERNEL_REFERENCE_COUNT) == 1) {
    kernels().erase(kernel);
  }
  return outcome(__func__, DRIVER(clReleaseKernel)(kernel));
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const Lock lock;
  const auto found = kernels().find(handle);
  if (found == kernels().end()) return outcome(__func__, CL_INVALID_KERNEL);
  Kernel& kernel = found->second;
  if (index >= kernel.buffers.size()) {
    return outcome(__func__, CL_INVALID_ARG_INDEX,
                   fmt::format("It sets argument {}, but `{}` has {}, counted from 0.", index,
                               kernel.name, counted(kernel.buffers.size(), "argument")));
  }
  if (simulating()) {
    if (const cl_int error = check_argument(handle, index, size, value)) return error;
  }
  if (const cl_int error = DRIVER(clSetKernelArg)(handle, index, size, value)) {
    return outcome(__func__, error,
                   fmt::format("It passes {} bytes for {}.{}", size, describe(handle, index),
                               simulating() ? explain_size(handle, index) : ""));
  }
  kernel.is_set[index] = true;
  kernel.buffers[index] = memory_of(value_as<cl_mem>(size, value).value_or(nullptr));
  return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  const Lock lock;
  if (queue == nullptr) return outcome(__func__, CL_INVALID_COMMAND_QUEUE);
  if (!kernels().contains(handle)) return outcome(__func__, CL_INVALID_KERNEL);
  if (dimensions < 1 || dimensions > 3) return outcome(__func__, CL_INVALID_WORK_DIMENSION);
  if (global == nullptr) return outcome(__func__, CL_INVALID_GLOBAL_WORK_SIZE);
  if (const cl_int error = check_arguments(__func__, handle)) return error;

  const Kernel& kernel = kernels().at(handle);
  const auto running = std::make_shared<RunningLaunch>(RunningLaunch{
      describe_launch(kernel, dimensions, global, local), kernel.source, kernel.buffers});
  const Launch& launch = running->launch;
  const auto refusal = [&] { return refuse_launch(launch, limits_for(queue, handle)); };
  if (simulating()) {
    if (auto failure = refusal()) {
      failure->place = launch.place;
      tell_grader(*failure);
      return failure->error;
    }
    refuse_if_too_large(launch);
    local = launch.local.data();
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
                 .role = Command::Role::kernel,
                 .place = launch.place,
                 .issue = issue,
                 .explain = [&] { return refusal().value_or(ApiFailure{}).detail; },
                 .before = [running] { bridge().launch = running.get(); }},
                [&] {
                  audit_launch();
                  record(launch);
                });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                     cl_event* event) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, count, waits, event);
}
