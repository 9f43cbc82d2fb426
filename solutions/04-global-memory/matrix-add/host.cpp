#include <cltutor/lab.hpp>

namespace {

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// sum = a + b, for row-major matrices of rows x cols.
void matrix_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum, std::size_t rows, std::size_t cols) {
  const cl::Buffer a_buffer(lab.context, CL_MEM_READ_ONLY, a.size_bytes());
  const cl::Buffer b_buffer(lab.context, CL_MEM_READ_ONLY, b.size_bytes());
  const cl::Buffer sum_buffer(lab.context, CL_MEM_WRITE_ONLY, sum.size_bytes());
  lab.queue.enqueueWriteBuffer(a_buffer, CL_FALSE, 0, a.size_bytes(), a.data());
  lab.queue.enqueueWriteBuffer(b_buffer, CL_FALSE, 0, b.size_bytes(), b.data());

  cl::Kernel kernel(lab.program, "add");
  kernel.setArg(0, a_buffer);
  kernel.setArg(1, b_buffer);
  kernel.setArg(2, sum_buffer);
  kernel.setArg(3, static_cast<cl_uint>(rows));
  kernel.setArg(4, static_cast<cl_uint>(cols));

  const cl::NDRange group(32, 8);
  // BEGIN YOUR CODE
  const cl::NDRange range(round_up(cols, group[0]), round_up(rows, group[1]));
  // END YOUR CODE
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group);
  lab.queue.enqueueReadBuffer(sum_buffer, CL_TRUE, 0, sum.size_bytes(), sum.data());
}
