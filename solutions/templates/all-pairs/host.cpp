#include <cltutor/lab.hpp>

void all_pairs(cltutor::Lab& lab, std::span<const float> points, std::span<const float> sites,
               std::span<float> out) {
  constexpr std::size_t dimensions = ${dimensions};
  const std::size_t n = out.size();
  const std::size_t m = sites.size() / (dimensions + 1);
  const cl::Buffer points_buffer(lab.context, CL_MEM_READ_ONLY, points.size_bytes());
  const cl::Buffer sites_buffer(lab.context, CL_MEM_READ_ONLY, sites.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(points_buffer, CL_FALSE, 0, points.size_bytes(), points.data());
  lab.queue.enqueueWriteBuffer(sites_buffer, CL_FALSE, 0, sites.size_bytes(), sites.data());

  cl::Kernel kernel(lab.program, "all_pairs");
  kernel.setArg(0, points_buffer);
  kernel.setArg(1, static_cast<cl_uint>(n));
  kernel.setArg(2, sites_buffer);
  kernel.setArg(3, static_cast<cl_uint>(m));
  kernel.setArg(4, out_buffer);

  constexpr std::size_t group_size = 64;  // GROUP in kernel.cl
  const std::size_t groups = (n + group_size - 1) / group_size;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
