// Making kernels, and setting their arguments.
#include <algorithm>
#include <cmath>
#include <optional>

#include "base/files.hpp"
#include "base/text.hpp"
#include "children/student/kernels.hpp"
#include "children/student/stand_ins.hpp"

using namespace cltutor;
using namespace cltutor::tracer;

namespace {

/// The line of `void NAME(`.
std::optional<Place> definition_in(const Source& source, const std::string& name) {
  const std::string_view text = source.text;
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    const std::string_view before = text.substr(0, text.find_last_not_of(" \t\r\n", at - 1) + 1);
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + name.size());
    if (next == std::string_view::npos || text[next] != '(' || !before.ends_with("void")) continue;
    return source.place_at(1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n')),
                           static_cast<int>(at - text.rfind('\n', at)));
  }
  return std::nullopt;
}

/// The files beside the kernel file that it may include.
const std::vector<Source>& further_sources() {
  static const auto* const all = [] {
    auto* const sources = new std::vector<Source>;
    for (const fs::path& file : files_below(fs::path(child_setup().kernel_file).parent_path())) {
      if (file.extension() == ".cl" || file.extension() == ".h")
        sources->push_back({.text = read_file(file), .file = file.filename()});
    }
    return sources;
  }();
  return *all;
}

/// Where a macro makes the name, the first line.
Place find_definition(const Source& source, const std::string& name) {
  if (source.text.empty()) return source.made;
  if (const auto place = definition_in(source, name)) return *place;
  if (!source.file.empty()) {
    for (const Source& other : further_sources()) {
      if (!contains(source.text, '"' + other.file + '"')) continue;
      if (const auto place = definition_in(other, name)) return *place;
    }
  }
  return source.place_at(source.lines_before + 1);
}

void add_kernel(cl_kernel handle, cl_program program) {
  const auto count = query<cl_uint>(DRIVER(clGetKernelInfo), handle, CL_KERNEL_NUM_ARGS);
  const std::string name = query_text(DRIVER(clGetKernelInfo), handle, CL_KERNEL_FUNCTION_NAME);
  const auto known = state().sources.find(program);
  const auto source = known != state().sources.end()
                          ? known->second
                          : std::make_shared<Source>(Source{.made = here()});
  kernels()[handle] = {.name = name,
                       .place = find_definition(*source, name),
                       .source = source,
                       .buffers = std::vector<std::shared_ptr<const Memory>>(count),
                       .is_set = std::vector<bool>(count),
                       .values = std::vector<PlanArgument>(count)};
}

template <typename T>
std::optional<T> value_as(size_t size, const void* value) {
  constexpr std::size_t bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  if (size != bytes || value == nullptr) return std::nullopt;
  T result{};
  std::memcpy(&result, value, bytes);
  return result;
}

/// The mistakes that have more to them than the simulator's error code.
cl_int check_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const char* const call = "clSetKernelArg";
  const cl_kernel_arg_address_qualifier space = space_of(kernel, index);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    if (value == nullptr && size != 0) return CL_SUCCESS;
    return outcome(call, value == nullptr ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE,
                   cause("call.local_argument", describe(kernel, index)));
  }
  if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    cl_mem handle = value_as<cl_mem>(size, value).value_or(nullptr);
    if (handle == nullptr || memory_of(handle)) return CL_SUCCESS;
    return outcome(call, CL_INVALID_MEM_OBJECT,
                   cause("call.buffer_argument", describe(kernel, index)));
  }
  const std::optional<float> number = value_as<float>(size, value);
  if (number && std::fpclassify(*number) == FP_SUBNORMAL && type_of(kernel, index) == "float") {
    report({.code = Code::wrong_result,
            .weight = Fault::Weight::clue,
            .statement = {"clue.integer_for_float", describe(kernel, index), here()}});
  }
  return CL_SUCCESS;
}

/// No query gives the size of an argument, but the simulator takes only the right one.
Detail explain_size(cl_kernel kernel, cl_uint index, std::size_t given) {
  Detail detail = fact("call.argument_size", describe(kernel, index));
  detail.remarks[0].figures.emplace_back("bytes", given);
  constexpr std::array<std::byte, 1024> zeros{};
  for (std::size_t size = 1; simulating() && size <= zeros.size(); ++size) {
    if (DRIVER(clSetKernelArg)(kernel, index, size, zeros.data()) != CL_SUCCESS) continue;
    detail.remarks[0].figures.emplace_back("needed", size);
    detail.is_cause = size > sizeof(cl_ulong);
    if (detail.is_cause) detail.remarks.push_back({"call.padded_struct"});
    break;
  }
  return detail;
}

}  // namespace

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error_out) {
  const Lock lock;
  cl_int error = CL_SUCCESS;
  cl_kernel kernel = DRIVER(clCreateKernel)(program, name, &error);
  Detail detail;
  if (kernel != nullptr) {
    add_kernel(kernel, program);
  } else if (error == CL_INVALID_PROGRAM_EXECUTABLE) {
    detail = cause("call.not_built");
  } else if (error == CL_INVALID_KERNEL_NAME) {
    const std::vector<std::string> names =
        split(query_text(DRIVER(clGetProgramInfo), program, CL_PROGRAM_KERNEL_NAMES), ';');
    detail = fact("call.kernel_name", {{"name", name}, {"names", join(names, "`, `")}});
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
  for (cl_uint i = 0; made != nullptr && i < count; ++i) {
    add_kernel(made[i], program);
    note_made(made[i], __func__);
  }
  return error;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* error_out) {
  const Lock lock;
  cl_int error = CL_SUCCESS;
  cl_kernel clone = DRIVER(clCloneKernel)(original, &error);
  if (clone != nullptr) kernels()[clone] = kernels()[original];
  return outcome(__func__, clone, error, error_out);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void* value,
                                size_t* size) {
  const Lock lock;
  if (const auto own = stand_in_kernel_info(kernel, device, name, {capacity, value, size})) {
    return outcome(__func__, *own);
  }
  return outcome(__func__, DRIVER(clGetKernelWorkGroupInfo)(kernel, real(device), name, capacity,
                                                            value, size));
}

cl_int clReleaseKernel(cl_kernel kernel) {
  const Lock lock;
  if (query<cl_uint>(DRIVER(clGetKernelInfo), kernel, CL_KERNEL_REFERENCE_COUNT) == 1) {
    kernels().erase(kernel);
  }
  note_released(kernel);
  return outcome(__func__, DRIVER(clReleaseKernel)(kernel));
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const Lock lock;
  const auto found = kernels().find(handle);
  if (found == kernels().end()) return outcome(__func__, CL_INVALID_KERNEL);
  Kernel& kernel = found->second;
  if (index >= kernel.buffers.size()) {
    return outcome(
        __func__, CL_INVALID_ARG_INDEX,
        fact("call.argument_index",
             {{"index", index}, {"name", kernel.name}, {"count", kernel.buffers.size()}}));
  }
  if (simulating()) {
    if (const cl_int error = check_argument(handle, index, size, value)) return error;
  }
  if (const cl_int error = DRIVER(clSetKernelArg)(handle, index, size, value)) {
    return outcome(__func__, error,
                   error == CL_INVALID_ARG_SIZE
                       ? explain_size(handle, index, size)
                       : fact("call.which_argument", describe(handle, index)));
  }
  kernel.is_set[index] = true;
  if (bridge().rules.records_plan) {
    const auto* const first = static_cast<const std::uint8_t*>(value);
    kernel.values[index] = {.bytes = size, .value = {first, first + (first == nullptr ? 0 : size)}};
  }
  kernel.buffers[index] = memory_of(value_as<cl_mem>(size, value).value_or(nullptr));
  return CL_SUCCESS;
}
