#include <cltutor/lab.hpp>

namespace {

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// Multiplies every element of `data` by `factor`. `data` starts on a page boundary.
void scale_in_place(cltutor::Lab& lab, std::span<float> data, float factor) {
  // BEGIN YOUR CODE
  const cl::Buffer buffer(lab.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, data.size_bytes(),
                          data.data());
  // END YOUR CODE

  constexpr std::size_t group_size = 256;
  cl::Kernel kernel(lab.program, "scale");
  kernel.setArg(0, buffer);
  kernel.setArg(1, factor);
  kernel.setArg(2, static_cast<cl_uint>(data.size()));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, round_up(data.size(), group_size),
                                 group_size);

  // BEGIN YOUR CODE
  // The map is what brings `data` up to date. It returns data.data(), so there is nothing to copy.
  void* mapped = lab.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, data.size_bytes());
  lab.queue.enqueueUnmapMemObject(buffer, mapped);
  lab.queue.finish();
  // END YOUR CODE
}
