#include <cltutor/lab.hpp>

void normalise_rows(cltutor::Lab& lab, std::span<const float> x, std::span<float> out,
                    std::size_t rows, std::size_t cols) {
  const cl::Buffer x_buffer(lab.context, CL_MEM_READ_ONLY, x.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(x_buffer, CL_FALSE, 0, x.size_bytes(), x.data());

  cl::Kernel kernel(lab.program, "normalise_rows");
  kernel.setArg(0, x_buffer);
  kernel.setArg(1, out_buffer);
  kernel.setArg(2, static_cast<cl_uint>(rows));
  kernel.setArg(3, static_cast<cl_uint>(cols));

  constexpr std::size_t group_size = 64;  // GROUP in kernel.cl
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, rows * group_size, group_size);
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
