// Platforms, devices, contexts and queues. The simulator's one device takes on the persona.
#include <vector>

#include "tracer/state.hpp"

using namespace cltutor;
using namespace cltutor::tracer;

namespace {

cl_device_type persona_type() {
  const bool is_cpu = child_setup().persona.device_class == DeviceClass::cpu;
  return is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
}

cl_int persona_info(cl_device_id device, cl_device_info name, const Answer& answer) {
  const Persona& persona = child_setup().persona;
  switch (name) {
    case CL_DEVICE_TYPE:
      record(AskedDeviceKind{});
      return answer.with(persona_type());
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      record(AskedDeviceKind{});
      return answer.with<cl_bool>(persona.device_class == DeviceClass::discrete ? 0 : 1);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer.with(static_cast<cl_uint>(persona.compute_units));
    default:
      return DRIVER(clGetDeviceInfo)(device, name, answer.capacity, answer.destination,
                                     answer.size);
  }
}

cl_context checked_context(const char* call, cl_context context, cl_int error, cl_int* error_out) {
  if (simulating() && context != nullptr && !bridge().plugin_loaded) {
    give_up("Oclgrind did not load cltutor's plugin; rebuild cltutor against this Oclgrind");
  }
  return outcome(call, context, error, error_out);
}

cl_command_queue make_queue(const char* call, cl_context context, cl_device_id device,
                            cl_command_queue_properties properties, cl_int* error_out) {
  const Lock lock;
  cl_command_queue_properties actual = properties;
  if (simulating()) actual |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (child_setup().profiling) actual |= CL_QUEUE_PROFILING_ENABLE;
  cl_int error = CL_SUCCESS;
  cl_command_queue queue = DRIVER(clCreateCommandQueue)(context, device, actual, &error);
  state().queue_properties[queue] = properties;
  return outcome(call, queue, error, error_out);
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  const Lock lock;
  if (!simulating()) return outcome(__func__, DRIVER(clGetPlatformIDs)(capacity, platforms, count));
  const cl_int error = simulator_platforms(capacity, platforms, count);
  note_first_use();
  return outcome(__func__, error);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  const Lock lock;
  if (simulating() && platform == nullptr) clGetPlatformIDs(1, &platform, nullptr);
  return outcome(__func__, DRIVER(clGetDeviceIDs)(platform, type, capacity, devices, count));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                       size_t* size) {
  const Lock lock;
  if (simulating() && device != nullptr) {
    return outcome(__func__, persona_info(device, name, {capacity, value, size}));
  }
  return outcome(__func__, DRIVER(clGetDeviceInfo)(device, name, capacity, value, size));
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                           void* data, cl_int* error_out) {
  const Lock lock;
  cl_int error = CL_SUCCESS;
  cl_context context = DRIVER(clCreateContext)(properties, count, devices, notify, data, &error);
  return checked_context(__func__, context, error, error_out);
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   void(CL_CALLBACK* notify)(const char*, const void*, size_t,
                                                             void*),
                                   void* data, cl_int* error_out) {
  const Lock lock;
  cl_uint platforms = 0;
  if (simulating()) clGetPlatformIDs(0, nullptr, &platforms);
  cl_int error = CL_SUCCESS;
  cl_context context = DRIVER(clCreateContextFromType)(properties, type, notify, data, &error);
  return checked_context(__func__, context, error, error_out);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error_out) {
  return make_queue(__func__, context, device, properties, error_out);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* list,
                                                    cl_int* error_out) {
  cl_command_queue_properties properties = 0;
  for (; list != nullptr && list[0] != 0; list += 2) {
    if (list[0] == CL_QUEUE_PROPERTIES) properties = list[1];
  }
  return make_queue(__func__, context, device, properties, error_out);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void* value, size_t* size) {
  const Lock lock;
  if (name == CL_QUEUE_PROPERTIES && queue != nullptr) {
    return outcome(__func__, Answer{capacity, value, size}.with(state().queue_properties[queue]));
  }
  return outcome(__func__, DRIVER(clGetCommandQueueInfo)(queue, name, capacity, value, size));
}
