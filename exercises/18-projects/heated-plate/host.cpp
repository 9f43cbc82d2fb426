#include "launch.hpp"
#include "shape.h"

// `power` and `temperature` are rows x cols, and row-major.
void heat_plate(cltutor::Lab& lab, std::span<const float> power, std::span<float> temperature,
                cl_uint rows, cl_uint cols, cl_uint steps) {
  const std::size_t bytes = temperature.size_bytes();
  // BEGIN YOUR CODE
  cl::Kernel conduct(lab.program, "conduct");
  cl::Kernel add_power(lab.program, "add_power");
  const cl::NDRange group(GROUP_SIDE, GROUP_SIDE);
  const cl::NDRange range(items_for(rows, GROUP_SIDE, GROUP_SIDE),
                          items_for(cols, GROUP_SIDE, GROUP_SIDE));
  const cl::Buffer sources = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(power));
  const cl::Buffer next(lab.context, CL_MEM_READ_WRITE, bytes);
  for (cl_uint step = 0; step < steps; ++step) {
    const cl::Buffer now = upload(lab, CL_MEM_READ_ONLY, std::as_bytes(temperature));
    launch(lab, conduct, range, group, now, next, rows, cols);
    launch(lab, add_power, range, group, sources, next, rows, cols);
    lab.queue.enqueueReadBuffer(next, CL_TRUE, 0, bytes, temperature.data());
  }
  // END YOUR CODE
}
