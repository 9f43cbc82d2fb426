#include "simulator/driver/programs.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <bit>

#include "base/text.hpp"

namespace cltutor::simulator {
namespace {

using OnBuilt = void(CL_CALLBACK*)(cl_program, void*);

/// A binary is this, a byte for its type, and bitcode.
constexpr std::string_view binary_mark = "cltutor bitcode ";

std::shared_ptr<Program> new_program(cl_context context) {
  const auto owner = find<Context>(context);
  auto program = create<Program>();
  program->context = owner;
  return program;
}

void check_devices(cl_uint count, const cl_device_id* devices) {
  require((count == 0) == (devices == nullptr), CL_INVALID_VALUE);
  require(std::count(devices, devices + count, the_device()) == count, CL_INVALID_DEVICE);
}

/// The two errors are those for bad code and for bad options.
cl_int carry_out(Program& program, Job job, cl_program_binary_type type,
                 std::array<cl_int, 2> errors) {
  require(program.executable.use_count() <= 1, CL_INVALID_OPERATION);
  job.is_executable = type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  Product product = ask_compiler(std::move(job));
  program.log = product.log;
  program.executable.reset();
  program.status = product.status == Product::Status::done ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  if (program.status == CL_BUILD_ERROR)
    return errors.at(product.status == Product::Status::bad_options ? 1 : 0);
  program.bitcode = product.module.bitcode;
  program.binary_type = type;
  if (type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
    program.executable = std::make_shared<Executable>(std::move(product));
  return CL_SUCCESS;
}

Job job_for(Program& program, const char* options) {
  program.options = options == nullptr ? "" : options;
  if (!program.spirv.empty()) return {.options = program.constants, .inputs = {program.spirv}};
  if (program.source.empty() && !program.bitcode.empty()) return {.inputs = {program.bitcode}};
  // More warnings must not turn into errors. What is unused is as a rule a skeleton's, and Clang
  // takes a local variable that another work-item has set for uninitialized.
  const char* const warnings =
      contains(program.options, "-Werror")
          ? ""
          : "-Wall -Wno-unused -Wunused-value -Wno-unknown-pragmas -Wno-sometimes-uninitialized ";
  return {.source = program.source, .options = warnings + program.options};
}

/// The type of a specialisation constant, as the translator names it. Empty if there is none.
std::string type_of_constant(const std::string& spirv, cl_uint number) {
  enum : std::uint32_t {
    type_bool = 20,
    type_int,
    type_float,
    constant_true = 48,
    constant = 50,
    decorate = 71,
    spec_id = 1
  };
  std::vector<std::uint32_t> words(spirv.size() / 4 + 3);
  std::memcpy(words.data(), spirv.data(), spirv.size());
  std::map<std::uint32_t, std::string> types;
  std::uint32_t wanted = 0;
  for (std::size_t at = 5; at + 3 < words.size() && words[at] >> 16 != 0; at += words[at] >> 16) {
    const std::uint32_t op = words[at] & 0xFFFF;
    if (op == decorate && words[at + 2] == spec_id && words[at + 3] == number)
      wanted = words[at + 1];
    if (op == type_bool) types[words[at + 1]] = "i1";
    if (op == type_int || op == type_float)
      types[words[at + 1]] = fmt::format("{}{}", op == type_int ? 'i' : 'f', words[at + 2]);
    if (op >= constant_true && op <= constant && words[at + 2] == wanted)
      return types[words[at + 1]];
  }
  return "";
}

cl_int tell_of_kernels(const Program& program, cl_program_info name, const Answer& answer) {
  require(program.executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::string> names;
  for (const Signature& each : program.executable->module.kernels) names.push_back(each.name);
  return name == CL_PROGRAM_NUM_KERNELS ? answer.with(names.size())
                                        : answer.with_text(join(names, ";"));
}

cl_int tell_of_binary(const Program& program, cl_program_info name, const Answer& answer) {
  const std::string binary =
      program.bitcode.empty()
          ? ""
          : std::string(binary_mark) + static_cast<char>(program.binary_type) + program.bitcode;
  if (name == CL_PROGRAM_BINARY_SIZES) return answer.with(binary.size());
  char* target = nullptr;
  if (answer.destination != nullptr && answer.capacity >= sizeof target)
    target = *static_cast<char**>(answer.destination);
  if (target != nullptr) binary.copy(target, binary.size());
  return answer.with(target);
}

}  // namespace

cl_program api::clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                          const size_t* /*lengths*/, cl_int* error_out) {
  return produce(error_out, [&] {
    require(count == 1, CL_INVALID_VALUE);  // The tracer has joined them.
    const auto program = new_program(context);
    program->source = strings[0];
    return program->handle();
  });
}

cl_program api::clCreateProgramWithIL(cl_context context, const void* code, size_t bytes,
                                      cl_int* error_out) {
  return produce(error_out, [&] {
    require(child_setup().offers(Feature::spirv), CL_INVALID_OPERATION);
    require(code != nullptr, CL_INVALID_VALUE);
    const std::string_view spirv(static_cast<const char*>(code), bytes);
    require(spirv.starts_with(spirv_mark), CL_INVALID_VALUE);
    const auto program = new_program(context);
    program->spirv = spirv;
    return program->handle();
  });
}

cl_program api::clCreateProgramWithBinary(cl_context context, cl_uint count,
                                          const cl_device_id* devices, const size_t* lengths,
                                          const unsigned char** binaries, cl_int* statuses,
                                          cl_int* error_out) {
  return produce(error_out, [&] {
    check_devices(count, devices);
    require(count > 0 && lengths != nullptr && binaries != nullptr && lengths[0] > 0 &&
                binaries[0] != nullptr,
            CL_INVALID_VALUE);
    const std::string_view binary(reinterpret_cast<const char*>(binaries[0]), lengths[0]);
    const bool is_ours = binary.starts_with(binary_mark) && binary.size() > binary_mark.size() + 1;
    if (statuses != nullptr) statuses[0] = is_ours ? CL_SUCCESS : CL_INVALID_BINARY;
    require(is_ours, CL_INVALID_BINARY);
    const auto program = new_program(context);
    program->binary_type = static_cast<unsigned char>(binary[binary_mark.size()]);
    program->bitcode = binary.substr(binary_mark.size() + 1);
    return program->handle();
  });
}

cl_int api::clSetProgramSpecializationConstant(cl_program handle, cl_uint number, size_t bytes,
                                               const void* value) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    require(!program->spirv.empty(), CL_INVALID_PROGRAM);
    const std::string type = type_of_constant(program->spirv, number);
    require(!type.empty(), CL_INVALID_SPEC_ID);
    require(
        value != nullptr && bytes <= sizeof(cl_ulong) && bytes == (std::stoul(&type[1]) + 7) / 8,
        CL_INVALID_VALUE);
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, bytes);
    const std::string text =
        type == "i1" ? std::to_string(bits != 0 ? 1 : 0)
        : type[0] == 'i'
            ? std::to_string(bits)
            : fmt::format("{}", bytes == 8 ? std::bit_cast<double>(bits)
                                : bytes == 4
                                    ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                    : cl_half_to_float(bits));
    program->constants = trim(fmt::format("{} {}:{}:{}", program->constants, number, type, text));
    return CL_SUCCESS;
  });
}

cl_int api::clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* devices,
                           const char* options, OnBuilt /*notify*/, void* /*data*/) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    check_devices(count, devices);
    return carry_out(*program, job_for(*program, options), CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                     {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS});
  });
}

cl_int api::clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* devices,
                             const char* options, cl_uint header_count, const cl_program* headers,
                             const char** header_names, OnBuilt /*notify*/, void* /*data*/) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    check_devices(count, devices);
    require((header_count == 0) == (headers == nullptr) &&
                (header_count == 0) == (header_names == nullptr),
            CL_INVALID_VALUE);
    Job job = job_for(*program, options);
    for (cl_uint i = 0; i < header_count; ++i)
      job.headers.push_back({header_names[i], find<Program>(headers[i])->source});
    return carry_out(*program, std::move(job), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                     {CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS});
  });
}

cl_program api::clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                              const char* options, cl_uint input_count, const cl_program* inputs,
                              OnBuilt /*notify*/, void* /*data*/, cl_int* error_out) {
  cl_program linked = nullptr;  // Also after a failure, for its log.
  const cl_int error = attempt([&] {
    check_devices(count, devices);
    require(input_count > 0 && inputs != nullptr, CL_INVALID_VALUE);
    Job job;
    for (cl_program each : std::span(inputs, input_count)) {
      const auto input = find<Program>(each);
      require(!input->bitcode.empty() && input->binary_type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
              CL_INVALID_OPERATION);
      job.inputs.push_back(input->bitcode);
    }
    const auto program = new_program(context);
    linked = program->handle();
    program->options = options == nullptr ? "" : options;
    return carry_out(*program, std::move(job),
                     contains(program->options, "-create-library")
                         ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                         : CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                     {CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS});
  });
  if (error_out != nullptr) *error_out = error;
  return linked;
}

cl_int api::clGetProgramInfo(cl_program handle, cl_program_info name, size_t capacity, void* value,
                             size_t* size) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    const Answer answer{capacity, value, size};
    switch (name) {
      case CL_PROGRAM_REFERENCE_COUNT:
        return answer.with(program->references);
      case CL_PROGRAM_CONTEXT:
        return answer.with(program->context->handle());
      case CL_PROGRAM_NUM_DEVICES:
        return answer.with<cl_uint>(1);
      case CL_PROGRAM_DEVICES:
        return answer.with(the_device());
      case CL_PROGRAM_SOURCE:
        return answer.with_text(program->source);
      case CL_PROGRAM_IL:
        return answer.with_all(program->spirv);
      case CL_PROGRAM_BINARY_SIZES:
      case CL_PROGRAM_BINARIES:
        return tell_of_binary(*program, name, answer);
      case CL_PROGRAM_NUM_KERNELS:
      case CL_PROGRAM_KERNEL_NAMES:
        return tell_of_kernels(*program, name, answer);
      case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
      case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer.with<cl_bool>(CL_FALSE);
      default:
        return CL_INVALID_VALUE;
    }
  });
}

cl_int api::clGetProgramBuildInfo(cl_program handle, cl_device_id device,
                                  cl_program_build_info name, size_t capacity, void* value,
                                  size_t* size) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    require(device == the_device(), CL_INVALID_DEVICE);
    const Answer answer{capacity, value, size};
    if (name == CL_PROGRAM_BUILD_STATUS) return answer.with(program->status);
    if (name == CL_PROGRAM_BUILD_OPTIONS) return answer.with_text(program->options);
    if (name == CL_PROGRAM_BUILD_LOG) return answer.with_text(program->log);
    if (name == CL_PROGRAM_BINARY_TYPE) return answer.with(program->binary_type);
    require(name == CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, CL_INVALID_VALUE);
    std::size_t bytes = 0;
    for (const Variable& each : program->executable
                                    ? std::span(program->executable->module.variables)
                                    : std::span<const Variable>())
      bytes += each.space == AddressSpace::global ? each.bytes : 0;
    return answer.with(bytes);
  });
}

}  // namespace cltutor::simulator
