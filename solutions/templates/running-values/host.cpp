#include <cltutor/lab.hpp>

void running_values(cltutor::Lab& lab, std::span<const cl_int> in, std::span<const cl_int> starts,
                    std::span<cl_int> out) {
  const std::size_t rows = starts.size();
  const std::size_t cols = in.size() / rows;
  const cl::Buffer in_buffer(lab.context, CL_MEM_READ_ONLY, in.size_bytes());
  const cl::Buffer starts_buffer(lab.context, CL_MEM_READ_ONLY, starts.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(in_buffer, CL_FALSE, 0, in.size_bytes(), in.data());
  lab.queue.enqueueWriteBuffer(starts_buffer, CL_FALSE, 0, starts.size_bytes(), starts.data());

  cl::Kernel kernel(lab.program, "running_values");
  kernel.setArg(0, in_buffer);
  kernel.setArg(1, starts_buffer);
  kernel.setArg(2, out_buffer);
  kernel.setArg(3, static_cast<cl_int>(rows));
  kernel.setArg(4, static_cast<cl_int>(cols));

  constexpr std::size_t group_size = 64;
  constexpr std::size_t rows_per_group = 2;
  const std::size_t groups = (rows + rows_per_group - 1) / rows_per_group;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
