// Making and releasing buffers and images.
#include <bit>
#include <functional>

#include "children/student/altered_input.hpp"
#include "children/student/audit.hpp"
#include "children/student/host_memory.hpp"
#include "children/student/recorder.hpp"
#include "children/student/state.hpp"
#include "children/student/svm.hpp"

using namespace cltutor;
using namespace cltutor::tracer;

namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags takes_pointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

struct Refusal {
  cl_int error = CL_SUCCESS;
  const char* topic = "";
};

Refusal check_flags(cl_mem_flags flags, const void* host) {
  if (std::popcount(flags & kernel_access) > 1) return {CL_INVALID_VALUE, "call.access_flags"};
  if ((flags & CL_MEM_USE_HOST_PTR) != 0 &&
      (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0) {
    return {CL_INVALID_VALUE, "call.pointer_flags"};
  }
  if ((host != nullptr) == ((flags & takes_pointer) != 0)) return {};
  return {CL_INVALID_HOST_PTR, host != nullptr ? "call.unwanted_pointer" : "call.no_pointer"};
}

/// Makes the storage known to the simulator while `make` runs.
cl_mem make_memory(cl_mem_flags flags, const std::function<cl_mem()>& make) {
  static int last_id = 0;
  bridge().being_made =
      std::make_shared<Storage>(Storage{.id = ++last_id, .made = here(), .flags = flags});
  cl_mem handle = make();
  const std::shared_ptr<Storage> storage = std::move(bridge().being_made);
  if (handle == nullptr) return nullptr;
  audit_memory(handle);
  const auto size = [&](cl_mem_info name) {
    return query<std::size_t>(DRIVER(clGetMemObjectInfo), handle, name);
  };
  if (storage->bytes == 0) storage->bytes = size(CL_MEM_SIZE);
  state().memories[handle] =
      std::make_shared<Memory>(Memory{storage, size(CL_MEM_OFFSET), size(CL_MEM_SIZE), flags});
  return handle;
}

cl_image_desc description_of(cl_mem_object_type type,
                             const std::array<size_t, 5>& sides_and_pitches) {
  const auto [width, height, depth, row_pitch, slice_pitch] = sides_and_pitches;
  cl_image_desc description{type, width, height, depth, 0, row_pitch, slice_pitch, 0, 0, {}};
  return description;
}

/// A real device often hands out memory that is zero, or still holds the last right answer.
void fill_with_poison(cl_mem buffer, std::size_t bytes) {
  const std::size_t whole_words = bytes - bytes % sizeof poison_word;
  if (whole_words == 0) return;
  on_own_queue(buffer, [&](cl_command_queue queue) {
    return DRIVER(clEnqueueFillBuffer)(queue, buffer, &poison_word, sizeof poison_word, 0,
                                       whole_words, 0, nullptr, nullptr);
  });
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* error_out) {
  const Lock lock;
  if (const Refusal refusal = check_flags(flags, host); refusal.error != CL_SUCCESS) {
    return outcome(__func__, cl_mem{}, refusal.error, error_out, cause(refusal.topic));
  }
  if (const auto shared = (flags & CL_MEM_USE_HOST_PTR) != 0 ? svm_at(host) : std::nullopt) {
    const cl_buffer_region region{shared->offset, bytes};
    return clCreateSubBuffer(shared->buffer, flags & ~CL_MEM_USE_HOST_PTR,
                             CL_BUFFER_CREATE_TYPE_REGION, &region, error_out);
  }
  const std::span content(static_cast<std::byte*>(host), host == nullptr ? 0 : bytes);
  if (host != nullptr) check_within_argument(content, "buffer");
  if (host != nullptr) host = altered(content);

  const bool wraps = (flags & CL_MEM_USE_HOST_PTR) != 0;
  cl_int error = CL_SUCCESS;
  cl_mem handle = make_memory(
      flags, [&] { return DRIVER(clCreateBuffer)(context, flags, bytes, host, &error); });
  if (handle == nullptr) {
    return outcome(__func__, handle, error, error_out, fact("call.size", {{"bytes", bytes}}));
  }

  const std::shared_ptr<Storage> storage = memory_of(handle)->storage;
  if (host != nullptr) {
    label(*storage, content);
    audit_upload(content);
    plan_command(storage->made);
    plan_upload(*storage, 0, content);
  } else if (!simulating() && state().mode != Mode::timed) {
    fill_with_poison(handle, bytes);
  }
  if (wraps) storage->host = content.data();
  if (wraps && simulating()) adopt_host_pointer(storage);
  record(BufferMade{.buffer = storage->id,
                    .bytes = bytes,
                    .uses_host_memory = wraps,
                    .argument = wraps ? storage->argument : "",
                    .holds = storage->argument,
                    .flags = flags,
                    .place = storage->made});
  if (host != nullptr && !wraps) {
    record(Transfer{.buffer = storage->id, .bytes = bytes, .place = storage->made});
  }
  return outcome(__func__, handle, error, error_out);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* /*properties*/,
                                    cl_mem_flags flags, size_t bytes, void* host,
                                    cl_int* error_out) {
  return clCreateBuffer(context, flags, bytes, host, error_out);
}

cl_mem clCreateSubBuffer(cl_mem parent_handle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* error_out) {
  const Lock lock;
  const std::shared_ptr<Memory> parent = memory_of(parent_handle);
  cl_int error = CL_SUCCESS;
  cl_mem handle = DRIVER(clCreateSubBuffer)(parent_handle, flags, type, info, &error);
  const auto* const region = static_cast<const cl_buffer_region*>(info);
  if (error == CL_MISALIGNED_SUB_BUFFER_OFFSET && simulating()) {
    return outcome(__func__, handle, error, error_out,
                   fact("call.origin",
                        {{"origin", region->origin}, {"alignment", simulator::buffer_alignment}}));
  }
  if (handle == nullptr || !parent)
    return outcome(__func__, handle, error, error_out,
                   error == CL_INVALID_VALUE ? cause("call.sub_buffer") : Detail{});
  const cl_mem_flags overridden = (flags & kernel_access) != 0 ? kernel_access : 0;
  state().memories[handle] =
      std::make_shared<Memory>(Memory{.storage = parent->storage,
                                      .offset = parent->offset + region->origin,
                                      .bytes = region->size,
                                      .flags = flags | (parent->flags & ~overridden)});
  return outcome(__func__, handle, error, error_out);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host, cl_int* error_out) {
  const Lock lock;
  cl_int error = CL_SUCCESS;
  cl_mem handle = make_memory(flags, [&] {
    return DRIVER(clCreateImage)(context, flags, format, description, host, &error);
  });
  if (handle == nullptr) return outcome(__func__, handle, error, error_out);

  Storage& storage = *memory_of(handle)->storage;
  refuse_plan({"plan.image", {}, storage.made});
  const std::size_t bytes = memory_of(handle)->bytes;
  if (description->buffer != nullptr && simulating())
    return outcome(__func__, handle, error, error_out);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0 && simulating()) {
    storage.host = static_cast<std::byte*>(host);
    adopt_host_pointer(memory_of(handle)->storage);
  }
  if (host != nullptr) alter_image(handle, *description, host);
  record(BufferMade{.buffer = storage.id,
                    .bytes = bytes,
                    .flags = flags,
                    .is_image = true,
                    .place = storage.made});
  if (host != nullptr) {
    audit_upload({static_cast<const std::byte*>(host), bytes});
    record(Transfer{.buffer = storage.id, .bytes = bytes, .place = storage.made});
  }
  return outcome(__func__, handle, error, error_out);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t row_pitch, void* host,
                       cl_int* error_out) {
  const cl_image_desc description =
      description_of(CL_MEM_OBJECT_IMAGE2D, {width, height, 0, row_pitch, 0});
  return clCreateImage(context, flags, format, &description, host, error_out);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void* host, cl_int* error_out) {
  const cl_image_desc description =
      description_of(CL_MEM_OBJECT_IMAGE3D, {width, height, depth, row_pitch, slice_pitch});
  return clCreateImage(context, flags, format, &description, host, error_out);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* /*properties*/,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* description, void* host,
                                   cl_int* error_out) {
  return clCreateImage(context, flags, format, description, host, error_out);
}

cl_int clRetainMemObject(cl_mem handle) {
  const Lock lock;
  if (const auto memory = memory_of(handle)) ++memory->references;
  note_retained(handle);
  return outcome(__func__, DRIVER(clRetainMemObject)(handle));
}

cl_int clReleaseMemObject(cl_mem handle) {
  const Lock lock;
  const auto memory = memory_of(handle);
  if (memory && --memory->references == 0) state().memories.erase(handle);
  note_released(handle);
  if (simulating()) return outcome(__func__, DRIVER(clReleaseMemObject)(handle));
  const Unlock unlock;
  return outcome(__func__, DRIVER(clReleaseMemObject)(handle));
}
