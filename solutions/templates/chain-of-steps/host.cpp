#include <cltutor/lab.hpp>

void scramble(cltutor::Lab& lab, std::span<cl_${type}> data, std::span<const cl_${type}> key,
              int rounds) {
  // BEGIN YOUR CODE
  // A round goes from `state` to `between` and back, so kernels both read and write each of them.
  const std::size_t bytes = data.size_bytes();
  const cl::Buffer state(lab.context, CL_MEM_READ_WRITE, bytes);
  const cl::Buffer between(lab.context, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, bytes);
  const cl::Buffer key_buffer(lab.context, CL_MEM_READ_ONLY, bytes);
  lab.queue.enqueueWriteBuffer(state, CL_FALSE, 0, bytes, data.data());
  lab.queue.enqueueWriteBuffer(key_buffer, CL_FALSE, 0, bytes, key.data());

  cl::Kernel mix(lab.program, "mix_step");
  cl::Kernel shuffle(lab.program, "shuffle_step");
  shuffle.setArg(3, key_buffer);

  constexpr std::size_t group_size = 256;
  const cl::NDRange range((data.size() + group_size - 1) / group_size * group_size);
  const auto launch = [&](cl::Kernel& kernel, const cl::Buffer& before, const cl::Buffer& after) {
    kernel.setArg(0, before);
    kernel.setArg(1, after);
    kernel.setArg(2, static_cast<cl_int>(data.size()));
    lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group_size);
  };
  for (int round = 0; round < rounds; ++round) {
    launch(${order.first}, state, between);
    launch(${order.second}, between, state);
  }
  lab.queue.enqueueReadBuffer(state, CL_TRUE, 0, bytes, data.data());
  // END YOUR CODE
}
