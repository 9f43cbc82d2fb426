#include <cltutor/lab.hpp>

// sum = a + b, for row-major matrices of rows x cols.
void matrix_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum, std::size_t rows, std::size_t cols) {
  const cl::Buffer a_buffer(lab.queue, a.begin(), a.end(), /*readOnly=*/true);
  const cl::Buffer b_buffer(lab.queue, b.begin(), b.end(), /*readOnly=*/true);
  const cl::Buffer sum_buffer(lab.context, CL_MEM_WRITE_ONLY, sum.size_bytes());

  constexpr std::size_t group_size = 128;
  constexpr std::size_t floats_per_group = 4 * group_size;
  const std::size_t count = rows * cols;
  const std::size_t groups = (count + floats_per_group - 1) / floats_per_group;

  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, cl_uint> add(lab.program, "add_flat");
  add(cl::EnqueueArgs(lab.queue, groups * group_size, group_size), a_buffer, b_buffer, sum_buffer,
      static_cast<cl_uint>(count));
  cl::copy(lab.queue, sum_buffer, sum.begin(), sum.end());
}
