#include <cltutor/lab.hpp>

// Both arrays have the same length, which is at least 1.
void combine(cltutor::Lab& lab, std::span<const float> x, std::span<float> y) {
  const cl::Buffer x_buffer(lab.context, CL_MEM_READ_ONLY, x.size_bytes());
  const cl::Buffer y_buffer(lab.context, CL_MEM_WRITE_ONLY, y.size_bytes());
  lab.queue.enqueueWriteBuffer(x_buffer, CL_FALSE, 0, x.size_bytes(), x.data());

  cl::Kernel kernel(lab.program, "combine");
  kernel.setArg(0, x_buffer);
  kernel.setArg(1, y_buffer);
  kernel.setArg(2, static_cast<cl_uint>(x.size()));

  const std::size_t limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(lab.device);
  const std::size_t group = std::min<std::size_t>(limit, 256);
  const std::size_t groups = (x.size() + group - 1) / group;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group, group);
  lab.queue.enqueueReadBuffer(y_buffer, CL_TRUE, 0, y.size_bytes(), y.data());
}
