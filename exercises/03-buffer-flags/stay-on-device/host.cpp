#include <cltutor/lab.hpp>

#include <utility>

namespace {

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// Smooths `data` `steps` times, where `steps` may be 0. A step sets every inner element to the mean
// of itself and its two neighbours, as they were before that step. The two ends never change.
void smooth(cltutor::Lab& lab, std::span<float> data, int steps) {
  constexpr std::size_t group_size = 256;
  const cl::NDRange range(round_up(data.size(), group_size));
  cl::Kernel kernel(lab.program, "smooth_once");
  kernel.setArg(2, static_cast<cl_uint>(data.size()));

  // BEGIN YOUR CODE
  // This is right, but the data travels to the device and back at every step.
  cl::Buffer before(lab.context, CL_MEM_READ_ONLY, data.size_bytes());
  cl::Buffer after(lab.context, CL_MEM_WRITE_ONLY, data.size_bytes());
  for (int step = 0; step < steps; ++step) {
    lab.queue.enqueueWriteBuffer(before, CL_TRUE, 0, data.size_bytes(), data.data());
    kernel.setArg(0, before);
    kernel.setArg(1, after);
    lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group_size);
    lab.queue.enqueueReadBuffer(after, CL_TRUE, 0, data.size_bytes(), data.data());
  }
  // END YOUR CODE
}
