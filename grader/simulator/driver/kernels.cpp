#include "base/text.hpp"
#include "simulator/driver/programs.hpp"

namespace cltutor::simulator {
namespace {

std::shared_ptr<Kernel> new_kernel(const std::shared_ptr<Program>& program,
                                   const Signature& signature) {
  auto kernel = create<Kernel>();
  kernel->program = program;
  kernel->executable = program->executable;
  kernel->signature = &signature;
  kernel->given.resize(signature.parameters.size());
  return kernel;
}

const std::vector<Signature>& kernels_of(const Program& program) {
  require(program.executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  return program.executable->module.kernels;
}

const Parameter& parameter_of(const Kernel& kernel, cl_uint index) {
  require(index < kernel.given.size(), CL_INVALID_ARG_INDEX);
  return kernel.signature->parameters[index];
}

Kernel::Given bytes_at(const void* value, std::size_t size) {
  const auto* const first = static_cast<const std::byte*>(value);
  return {{.bytes = {first, first + size}}};
}

Kernel::Given memory_for(const Parameter& parameter, cl_mem handle) {
  const bool wants_image = parameter.kind == Parameter::Kind::image;
  if (handle == nullptr && !wants_image) return {};
  const auto buffer = find<Buffer>(handle);
  require((buffer->image != nullptr) == wants_image, CL_INVALID_MEM_OBJECT);
  const bool is_readable = (buffer->flags & CL_MEM_WRITE_ONLY) == 0;
  const bool is_writable = (buffer->flags & CL_MEM_READ_ONLY) == 0;
  require(!wants_image || ((is_readable || parameter.access == "write_only") &&
                           (is_writable || parameter.access == "read_only")),
          CL_INVALID_ARG_VALUE);
  const tracer::Storage& storage = *buffer->storage;
  if (storage.is_svm && !wants_image) {
    const std::byte* const address = storage.host + buffer->offset;
    return {bytes_at(&address, sizeof address).argument, buffer};
  }
  return {{{},
           0,
           buffer->storage,
           buffer->offset,
           buffer->size,
           is_readable,
           is_writable,
           buffer->image},
          buffer};
}

Kernel::Given argument_for(const Parameter& parameter, std::size_t size, const void* value) {
  using Kind = Parameter::Kind;
  if (parameter.space == AddressSpace::local) return {{.local_bytes = size}};
  require(size == parameter.bytes, CL_INVALID_ARG_SIZE);
  if (parameter.kind == Kind::pointer || parameter.kind == Kind::image)
    return memory_for(parameter, value == nullptr ? nullptr : *static_cast<const cl_mem*>(value));
  require(value != nullptr, CL_INVALID_ARG_VALUE);
  return bytes_at(parameter.kind == Kind::sampler
                      ? &find<Sampler>(*static_cast<const cl_sampler*>(value))->bits
                      : value,
                  size);
}

cl_ulong local_bytes_of(const Kernel& kernel) {
  cl_ulong bytes = 0;
  for (const std::uint32_t each : kernel.signature->locals)
    bytes += kernel.executable->module.variables[each].bytes;
  for (const Kernel::Given& each : kernel.given) bytes += each.argument.local_bytes;
  return bytes;
}

cl_kernel_arg_type_qualifier qualifiers_of(const Parameter& parameter) {
  const auto bit = [&](const char* word, cl_kernel_arg_type_qualifier value) {
    return contains(parameter.qualifiers, word) ? value : 0;
  };
  return bit("const", CL_KERNEL_ARG_TYPE_CONST) | bit("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
         bit("volatile", CL_KERNEL_ARG_TYPE_VOLATILE);
}

}  // namespace

const Signature& signature_of(cl_kernel kernel) {
  return *find<Kernel>(kernel)->signature;
}

bool allows_uneven_groups(cl_kernel kernel) {
  return child_setup().offers(Feature::uneven_groups) && signature_of(kernel).allows_uneven_groups;
}

cl_kernel api::clCreateKernel(cl_program handle, const char* name, cl_int* error_out) {
  return produce(error_out, [&] {
    const auto program = find<Program>(handle);
    const std::vector<Signature>& all = kernels_of(*program);
    require(name != nullptr, CL_INVALID_VALUE);
    const auto signature = std::ranges::find(all, name, &Signature::name);
    require(signature != all.end(), CL_INVALID_KERNEL_NAME);
    return new_kernel(program, *signature)->handle();
  });
}

cl_int api::clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* made,
                                     cl_uint* count) {
  return attempt([&] {
    const auto program = find<Program>(handle);
    const std::vector<Signature>& all = kernels_of(*program);
    require(made == nullptr || capacity >= all.size(), CL_INVALID_VALUE);
    for (std::size_t i = 0; made != nullptr && i < all.size(); ++i)
      made[i] = new_kernel(program, all[i])->handle();
    if (count != nullptr) *count = all.size();
    return CL_SUCCESS;
  });
}

cl_kernel api::clCloneKernel(cl_kernel handle, cl_int* error_out) {
  return produce(error_out, [&] {
    const auto original = find<Kernel>(handle);
    const auto clone = new_kernel(original->program, *original->signature);
    clone->given = original->given;
    return clone->handle();
  });
}

cl_int api::clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  return attempt([&] {
    const auto kernel = find<Kernel>(handle);
    kernel->given[index] = argument_for(parameter_of(*kernel, index), size, value);
    return CL_SUCCESS;
  });
}

cl_int api::clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  return attempt([&] {
    const auto kernel = find<Kernel>(handle);
    const Parameter& parameter = parameter_of(*kernel, index);
    require(parameter.kind == Parameter::Kind::pointer && parameter.space != AddressSpace::local,
            CL_INVALID_ARG_VALUE);
    kernel->given[index] = bytes_at(&pointer, sizeof pointer);
    return CL_SUCCESS;
  });
}

/// A kernel can reach every allocation, whether it is told of it or not.
cl_int api::clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                const void* value) {
  return attempt([&] {
    find<Kernel>(handle);
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
      return size % sizeof(void*) == 0 ? CL_SUCCESS : CL_INVALID_VALUE;
    require(name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && value != nullptr &&
                size == sizeof(cl_bool),
            CL_INVALID_VALUE);
    return *static_cast<const cl_bool*>(value) == CL_FALSE ? CL_SUCCESS : CL_INVALID_OPERATION;
  });
}

cl_int api::clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t capacity, void* value,
                            size_t* size) {
  return attempt([&] {
    const auto kernel = find<Kernel>(handle);
    const Answer answer{capacity, value, size};
    if (name == CL_KERNEL_FUNCTION_NAME) return answer.with_text(kernel->signature->name);
    if (name == CL_KERNEL_NUM_ARGS) return answer.with<cl_uint>(kernel->given.size());
    if (name == CL_KERNEL_REFERENCE_COUNT) return answer.with(kernel->references);
    if (name == CL_KERNEL_CONTEXT) return answer.with(kernel->program->context->handle());
    if (name == CL_KERNEL_PROGRAM) return answer.with(kernel->program->handle());
    return name == CL_KERNEL_ATTRIBUTES ? answer.with_text(kernel->signature->attributes)
                                        : CL_INVALID_VALUE;
  });
}

cl_int api::clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name,
                               size_t capacity, void* value, size_t* size) {
  return attempt([&] {
    const Parameter& parameter = parameter_of(*find<Kernel>(handle), index);
    const Answer answer{capacity, value, size};
    constexpr std::array<cl_uint, 5> spaces{
        CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
        CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ADDRESS_GLOBAL};
    if (name == CL_KERNEL_ARG_ADDRESS_QUALIFIER)
      return answer.with(spaces.at(static_cast<std::size_t>(parameter.space)));
    if (name == CL_KERNEL_ARG_TYPE_NAME) return answer.with_text(parameter.type);
    if (name == CL_KERNEL_ARG_NAME) return answer.with_text(parameter.name);
    if (name == CL_KERNEL_ARG_TYPE_QUALIFIER) return answer.with(qualifiers_of(parameter));
    require(name == CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_INVALID_VALUE);
    constexpr auto accesses =
        std::to_array<std::string_view>({"read_only", "write_only", "read_write"});
    return answer.with<cl_uint>(CL_KERNEL_ARG_ACCESS_READ_ONLY +
                                (std::ranges::find(accesses, parameter.access) - accesses.begin()));
  });
}

cl_int api::clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device,
                                     cl_kernel_work_group_info name, size_t capacity, void* value,
                                     size_t* size) {
  return attempt([&] {
    const auto kernel = find<Kernel>(handle);
    require(device == nullptr || device == the_device(), CL_INVALID_DEVICE);
    const Answer answer{capacity, value, size};
    if (name == CL_KERNEL_WORK_GROUP_SIZE) return answer.with(max_stand_in_group);
    if (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
      return answer.with(kernel->signature->required_group);
    if (name == CL_KERNEL_LOCAL_MEM_SIZE) return answer.with(local_bytes_of(*kernel));
    if (name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
      return answer.with(tracer::bridge().lanes);
    return name == CL_KERNEL_PRIVATE_MEM_SIZE ? answer.with<cl_ulong>(0) : CL_INVALID_VALUE;
  });
}

cl_int api::clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id /*device*/,
                                    cl_kernel_sub_group_info name, size_t input_bytes,
                                    const void* input, size_t capacity, void* value, size_t* size) {
  return attempt([&] {
    find<Kernel>(handle);
    const Answer answer{capacity, value, size};
    const std::size_t lanes = tracer::bridge().lanes;
    const std::size_t most = child_setup().persona.max_group_size;
    if (name == CL_KERNEL_MAX_NUM_SUB_GROUPS) return answer.with(most / lanes);
    if (name == CL_KERNEL_COMPILE_NUM_SUB_GROUPS) return answer.with<std::size_t>(0);
    require(input != nullptr && input_bytes > 0 && input_bytes % sizeof(size_t) == 0,
            CL_INVALID_VALUE);
    std::size_t product = 1;
    for (const std::size_t each :
         std::span(static_cast<const size_t*>(input), input_bytes / sizeof(size_t)))
      product *= each;
    if (name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE)
      return answer.with(std::min(product, lanes));
    if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
      return answer.with((product + lanes - 1) / lanes);
    require(name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_INVALID_VALUE);
    std::vector<std::size_t> group(std::clamp<std::size_t>(capacity / sizeof(size_t), 1, 3),
                                   product <= most / lanes ? 1 : 0);
    group[0] *= product * lanes;
    return answer.with_all(group);
  });
}

/// The tracer has checked the range and the arguments, and has the sizes in the bridge's launch.
cl_int api::clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                   const size_t* offset, const size_t* global,
                                   const size_t* /*local*/, cl_uint count, const cl_event* waits,
                                   cl_event* event) {
  return enqueue({queue, CL_COMMAND_NDRANGE_KERNEL, count, waits, event}, [&](const Queue& in) {
    const auto kernel = find<Kernel>(handle);
    require(kernel->program->context == in.context, CL_INVALID_CONTEXT);
    std::array<std::size_t, 3> first{};
    for (cl_uint d = 0; offset != nullptr && d < dimensions; ++d) {
      require(offset[d] + global[d] >= offset[d], CL_INVALID_GLOBAL_OFFSET);
      first.at(d) = offset[d];
    }
    std::vector<Argument> arguments;
    std::vector<std::shared_ptr<Buffer>> held;
    for (const Kernel::Given& each : kernel->given) {
      arguments.push_back(each.argument);
      held.push_back(each.buffer.lock());
      require(!held.back() || held.back()->context == in.context, CL_INVALID_CONTEXT);
    }
    return
        [executable = kernel->executable, signature = kernel->signature, arguments, held, first] {
          const LoadedKernel& loaded = executable->load(signature->name);
          run_launch({executable->module, *signature, loaded.code, loaded.segments,
                      executable->variables, arguments, first,
                      [&]() -> const std::vector<SpilledArray>& {
                        return executable->spills_of(signature->name);
                      }});
        };
  });
}

}  // namespace cltutor::simulator
