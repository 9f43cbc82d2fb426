#include <cltutor/lab.hpp>

// sum[i] = a[i] + b[i]. All three have the same length, which is at least 1.
void vector_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum) {
  // BEGIN YOUR CODE
  const cl::Buffer a_buffer(lab.context, CL_MEM_READ_ONLY, a.size_bytes());
  const cl::Buffer b_buffer(lab.context, CL_MEM_READ_ONLY, b.size_bytes());
  const cl::Buffer sum_buffer(lab.context, CL_MEM_WRITE_ONLY, sum.size_bytes());
  lab.queue.enqueueWriteBuffer(a_buffer, CL_FALSE, 0, a.size_bytes(), a.data());
  lab.queue.enqueueWriteBuffer(b_buffer, CL_FALSE, 0, b.size_bytes(), b.data());

  cl::Kernel kernel(lab.program, "add");
  kernel.setArg(0, a_buffer);
  kernel.setArg(1, b_buffer);
  kernel.setArg(2, sum_buffer);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(sum.size()));

  // The queue is in order, so waiting for this read waits for everything before it.
  lab.queue.enqueueReadBuffer(sum_buffer, CL_TRUE, 0, sum.size_bytes(), sum.data());
  // END YOUR CODE
}
