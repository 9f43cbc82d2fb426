#include <cltutor/lab.hpp>

void fold(cltutor::Lab& lab, std::span<const ${type}> a, std::span<const ${type}> b,
          std::span<${type}> value, std::span<cl_uint> tally) {
  const cl::Buffer a_buffer(lab.context, CL_MEM_READ_ONLY, a.size_bytes());
  const cl::Buffer b_buffer(lab.context, CL_MEM_READ_ONLY, b.size_bytes());
  lab.queue.enqueueWriteBuffer(a_buffer, CL_TRUE, 0, a.size_bytes(), a.data());
  lab.queue.enqueueWriteBuffer(b_buffer, CL_TRUE, 0, b.size_bytes(), b.data());

  // BEGIN YOUR CODE
  constexpr std::size_t group_size = 256;
  // Enough groups to fill the device, and no more: each has a tree to go through at its end.
  const std::size_t to_fill = std::size_t{8} * lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const std::size_t groups = std::min(to_fill, (a.size() + group_size - 1) / group_size);
  const std::size_t value_bytes = groups * sizeof(${type});
  const std::size_t tally_bytes = groups * sizeof(cl_uint);
  const cl::Buffer values_buffer(lab.context, CL_MEM_WRITE_ONLY, value_bytes);
  const cl::Buffer tallies_buffer(lab.context, CL_MEM_WRITE_ONLY, tally_bytes);

  cl::Kernel kernel(lab.program, "fold_groups");
  kernel.setArg(0, a_buffer);
  kernel.setArg(1, b_buffer);
  kernel.setArg(2, static_cast<cl_uint>(a.size()));
  kernel.setArg(3, values_buffer);
  kernel.setArg(4, tallies_buffer);
  kernel.setArg(5, cl::Local(group_size * sizeof(${type})));
  kernel.setArg(6, cl::Local(group_size * sizeof(cl_uint)));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);

  std::vector<${type}> values(groups);
  std::vector<cl_uint> tallies(groups);
  lab.queue.enqueueReadBuffer(values_buffer, CL_TRUE, 0, value_bytes, values.data());
  lab.queue.enqueueReadBuffer(tallies_buffer, CL_TRUE, 0, tally_bytes, tallies.data());

  const auto combine = [](${type} left, ${type} right) { return ${operator.host}; };
  value[0] = ${operator.start};
  tally[0] = 0;
  for (std::size_t group = 0; group < groups; ++group) {
    value[0] = combine(value[0], values[group]);
    tally[0] ${tally.sign}= tallies[group];
  }
  // END YOUR CODE
}
