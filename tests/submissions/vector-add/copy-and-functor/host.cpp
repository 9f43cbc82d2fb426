#include <cltutor/lab.hpp>

void vector_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum) {
  const cl::Buffer a_buffer(lab.queue, a.begin(), a.end(), true);
  cl::Buffer b_buffer(lab.context, CL_MEM_READ_ONLY, b.size_bytes());
  cl::copy(lab.queue, b.begin(), b.end(), b_buffer);
  const cl::Buffer sum_buffer(lab.context, CL_MEM_WRITE_ONLY, sum.size_bytes());
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer> add(lab.program, "add");
  add(cl::EnqueueArgs(lab.queue, cl::NDRange(sum.size())), a_buffer, b_buffer, sum_buffer);
  cl::copy(lab.queue, sum_buffer, sum.begin(), sum.end());
}
