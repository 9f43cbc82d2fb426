#include "judge/opencl_errors.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <map>

namespace cltutor {
namespace {

struct Known {
  const char* name;
  const char* cause;
};

constexpr const char* stale_handle = "The object was never made, or has been released.";
constexpr const char* image_rules = "The image's format or size is not one that this device takes.";
constexpr const char* bad_options = "An option in the string is misspelt, or not one of OpenCL's.";
constexpr const char* no_memory = "A size is far larger than meant, or memory is never released.";
constexpr const char* see_log = "The build log says why.";

#define KNOWN(error, cause) \
  {                         \
    error, {                \
#error, cause         \
    }                       \
  }

const std::map<int, Known> known_errors{
    KNOWN(CL_DEVICE_NOT_FOUND, "This platform has no device of that type; try the others."),
    KNOWN(CL_DEVICE_NOT_AVAILABLE, "Another program has the device to itself."),
    KNOWN(CL_COMPILER_NOT_AVAILABLE, "This driver takes only binaries."),
    KNOWN(CL_MEM_OBJECT_ALLOCATION_FAILURE, no_memory),
    KNOWN(CL_OUT_OF_RESOURCES,
          "The kernel needs more local or constant memory than there is, or an earlier kernel "
          "went out of bounds."),
    KNOWN(CL_OUT_OF_HOST_MEMORY, no_memory),
    KNOWN(CL_PROFILING_INFO_NOT_AVAILABLE,
          "The queue needs CL_QUEUE_PROFILING_ENABLE, and the event must be complete."),
    KNOWN(CL_MEM_COPY_OVERLAP, "The source and the target of a copy must not share bytes."),
    KNOWN(CL_IMAGE_FORMAT_MISMATCH, "Both images of a copy must have the same format."),
    KNOWN(CL_IMAGE_FORMAT_NOT_SUPPORTED, image_rules),
    KNOWN(CL_BUILD_PROGRAM_FAILURE, see_log),
    KNOWN(CL_MAP_FAILURE, no_memory),
    KNOWN(CL_MISALIGNED_SUB_BUFFER_OFFSET,
          "A sub-buffer starts at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits."),
    KNOWN(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "A command that it waits for has failed."),
    KNOWN(CL_COMPILE_PROGRAM_FAILURE, see_log),
    KNOWN(CL_LINKER_NOT_AVAILABLE, "This driver cannot link programs."),
    KNOWN(CL_LINK_PROGRAM_FAILURE, see_log),
    KNOWN(CL_DEVICE_PARTITION_FAILED, "The device cannot be split in that way."),
    KNOWN(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "Build the program with -cl-kernel-arg-info."),
    KNOWN(
        CL_INVALID_VALUE,
        "An offset and size reach past the buffer, a size is 0, or two flags exclude each other."),
    KNOWN(CL_INVALID_DEVICE_TYPE, "The type is not one of the CL_DEVICE_TYPE constants."),
    KNOWN(CL_INVALID_PLATFORM, stale_handle),
    KNOWN(CL_INVALID_DEVICE, "The device is not one of the context's."),
    KNOWN(CL_INVALID_CONTEXT, "The queue, the kernel and the buffers must share one context."),
    KNOWN(CL_INVALID_QUEUE_PROPERTIES, "This device does not offer that kind of queue."),
    KNOWN(CL_INVALID_COMMAND_QUEUE, "The queue was never made, or a kernel in it has crashed."),
    KNOWN(CL_INVALID_HOST_PTR,
          "A host pointer goes together with CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR."),
    KNOWN(CL_INVALID_MEM_OBJECT, stale_handle),
    KNOWN(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, image_rules),
    KNOWN(CL_INVALID_IMAGE_SIZE, image_rules),
    KNOWN(CL_INVALID_SAMPLER, stale_handle),
    KNOWN(CL_INVALID_BINARY, "The binary was made for another device or driver."),
    KNOWN(CL_INVALID_BUILD_OPTIONS, bad_options),
    KNOWN(CL_INVALID_PROGRAM, stale_handle),
    KNOWN(CL_INVALID_PROGRAM_EXECUTABLE, "The program has not been built, or its build failed."),
    KNOWN(CL_INVALID_KERNEL_NAME,
          "The name must be that of a __kernel function, letter for letter."),
    KNOWN(CL_INVALID_KERNEL_DEFINITION, "The kernel differs between the program's devices."),
    KNOWN(CL_INVALID_KERNEL, stale_handle),
    KNOWN(CL_INVALID_ARG_INDEX, "The host and the kernel disagree about the list of arguments."),
    KNOWN(CL_INVALID_ARG_VALUE, "Only a __local argument is set with a size and no value."),
    KNOWN(CL_INVALID_ARG_SIZE,
          "The host's type must be as wide as the kernel's: cl_uint for uint, where std::size_t "
          "has 8 bytes, and 1.0f for float, where 1.0 is a double."),
    KNOWN(CL_INVALID_KERNEL_ARGS, "Every argument must be set before the launch."),
    KNOWN(CL_INVALID_WORK_DIMENSION, "A range has 1, 2 or 3 dimensions."),
    KNOWN(CL_INVALID_WORK_GROUP_SIZE,
          "The local size must divide the global size, and stay within the device's limit."),
    KNOWN(CL_INVALID_WORK_ITEM_SIZE, "One dimension of the group is over the device's limit."),
    KNOWN(CL_INVALID_GLOBAL_OFFSET, "The offset plus the global size is too large."),
    KNOWN(CL_INVALID_EVENT_WAIT_LIST, "An event in the list has not been set by any command."),
    KNOWN(CL_INVALID_EVENT, "The command that should have set the event has failed."),
    KNOWN(CL_INVALID_OPERATION, "A CL_MEM_HOST_ flag of the buffer forbids this access."),
    KNOWN(CL_INVALID_GL_OBJECT, stale_handle),
    KNOWN(CL_INVALID_BUFFER_SIZE, "A buffer has at least 1 byte, and at most the device's limit."),
    KNOWN(CL_INVALID_MIP_LEVEL, image_rules),
    KNOWN(CL_INVALID_GLOBAL_WORK_SIZE, "A division rounded down to 0, or a subtraction wrapped."),
    KNOWN(CL_INVALID_PROPERTY, "A list of properties is made of pairs, and ends with 0."),
    KNOWN(CL_INVALID_IMAGE_DESCRIPTOR, image_rules),
    KNOWN(CL_INVALID_COMPILER_OPTIONS, bad_options),
    KNOWN(CL_INVALID_LINKER_OPTIONS, bad_options),
    KNOWN(CL_INVALID_DEVICE_PARTITION_COUNT, "The device cannot be split in that way."),
    KNOWN(CL_PLATFORM_NOT_FOUND_KHR, "No driver is installed; `cltutor doctor` says more."),
};

}  // namespace

std::string error_name(int error) {
  const auto found = known_errors.find(error);
  return found == known_errors.end() ? "error " + std::to_string(error) : found->second.name;
}

std::string usual_cause(int error) {
  const auto found = known_errors.find(error);
  return found == known_errors.end()
             ? "The number is the driver's own; often a kernel has gone out of bounds."
             : found->second.cause;
}

}  // namespace cltutor
