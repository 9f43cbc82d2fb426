#include <cltutor/lab.hpp>

void turn_and_blend(cltutor::Lab& lab, std::span<const ${type}> a, std::span<const ${type}> b,
                    std::span<${type}> out, std::size_t rows, std::size_t cols, std::size_t pitch) {
  // BEGIN YOUR CODE
  const cl::Buffer a_buffer(lab.context, CL_MEM_READ_ONLY, a.size_bytes());
  const cl::Buffer b_buffer(lab.context, CL_MEM_READ_ONLY, b.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(a_buffer, CL_FALSE, 0, a.size_bytes(), a.data());
  lab.queue.enqueueWriteBuffer(b_buffer, CL_FALSE, 0, b.size_bytes(), b.data());

  cl::Kernel kernel(lab.program, "turn_and_blend");
  kernel.setArg(0, a_buffer);
  kernel.setArg(1, b_buffer);
  kernel.setArg(2, out_buffer);
  kernel.setArg(3, static_cast<cl_uint>(rows));
  kernel.setArg(4, static_cast<cl_uint>(cols));
  kernel.setArg(5, static_cast<cl_uint>(pitch));

  constexpr std::size_t side = 8;
  const auto round_up = [](std::size_t count) { return (count + side - 1) / side * side; };
  const cl::NDRange range(round_up(${layout.along}), round_up(${layout.across}));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(side, side));
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
  // END YOUR CODE
}
