#include <cltutor/lab.hpp>

// bins[v] becomes the number of bytes that have the value v. There are 256 bins.
void histogram(cltutor::Lab& lab, std::span<const cl_uchar> bytes, std::span<cl_uint> bins) {
  const cl::Buffer bytes_buffer(lab.context, CL_MEM_READ_ONLY, bytes.size_bytes());
  const cl::Buffer bins_buffer(lab.context, CL_MEM_READ_WRITE, bins.size_bytes());
  lab.queue.enqueueWriteBuffer(bytes_buffer, CL_FALSE, 0, bytes.size_bytes(), bytes.data());
  lab.queue.enqueueFillBuffer(bins_buffer, cl_uint{0}, 0, bins.size_bytes());

  constexpr std::size_t group_size = 256;
  // BEGIN YOUR CODE
  constexpr std::size_t bytes_per_group = group_size;
  // END YOUR CODE
  const std::size_t groups = (bytes.size() + bytes_per_group - 1) / bytes_per_group;

  cl::Kernel kernel(lab.program, "count_bytes");
  kernel.setArg(0, bytes_buffer);
  kernel.setArg(1, static_cast<cl_uint>(bytes.size()));
  kernel.setArg(2, bins_buffer);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
  lab.queue.enqueueReadBuffer(bins_buffer, CL_TRUE, 0, bins.size_bytes(), bins.data());
}
