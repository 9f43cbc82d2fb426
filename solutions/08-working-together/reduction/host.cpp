#include <cltutor/lab.hpp>

#include <numeric>

// The sum of all values, modulo 2^32.
cl_uint sum(cltutor::Lab& lab, std::span<const cl_uint> values) {
  // BEGIN YOUR CODE
  const std::size_t group_size = 256;
  // Enough groups to fill the device, and no more: each has a tree to go through at its end.
  const std::size_t to_fill = std::size_t{8} * lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const std::size_t groups = std::min(to_fill, (values.size() + group_size - 1) / group_size);
  // END YOUR CODE

  std::vector<cl_uint> partials(groups);
  const std::size_t partial_bytes = groups * sizeof(cl_uint);
  const cl::Buffer values_buffer(lab.context, CL_MEM_READ_ONLY, values.size_bytes());
  const cl::Buffer partials_buffer(lab.context, CL_MEM_WRITE_ONLY, partial_bytes);
  lab.queue.enqueueWriteBuffer(values_buffer, CL_FALSE, 0, values.size_bytes(), values.data());

  cl::Kernel kernel(lab.program, "sum_groups");
  kernel.setArg(0, values_buffer);
  kernel.setArg(1, static_cast<cl_uint>(values.size()));
  kernel.setArg(2, partials_buffer);
  kernel.setArg(3, cl::Local(group_size * sizeof(cl_uint)));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);

  lab.queue.enqueueReadBuffer(partials_buffer, CL_TRUE, 0, partial_bytes, partials.data());
  return std::accumulate(partials.begin(), partials.end(), cl_uint{0});
}
