#include <cltutor/lab.hpp>

namespace {

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// Multiplies every element of `data` by `factor`. `data` starts on a page boundary.
void scale_in_place(cltutor::Lab& lab, std::span<float> data, float factor) {
  // BEGIN YOUR CODE
  // This is right, but it copies. Let the buffer be `data` itself.
  const cl::Buffer buffer(lab.context, CL_MEM_READ_WRITE, data.size_bytes());
  lab.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, data.size_bytes(), data.data());
  // END YOUR CODE

  constexpr std::size_t group_size = 256;
  cl::Kernel kernel(lab.program, "scale");
  kernel.setArg(0, buffer);
  kernel.setArg(1, factor);
  kernel.setArg(2, static_cast<cl_uint>(data.size()));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, round_up(data.size(), group_size),
                                 group_size);

  // BEGIN YOUR CODE
  // Make the result visible in `data`, without a copy.
  lab.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, data.size_bytes(), data.data());
  // END YOUR CODE
}
