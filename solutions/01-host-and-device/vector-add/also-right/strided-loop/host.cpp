#include <cltutor/lab.hpp>

void vector_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum) {
  // CL_MEM_COPY_HOST_PTR only reads through the pointer, so casting const away is safe.
  const auto upload = [&](std::span<const float> values) {
    return cl::Buffer(lab.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size_bytes(),
                      const_cast<float*>(values.data()));
  };
  const cl::Buffer left = upload(a);
  const cl::Buffer right = upload(b);
  const cl::Buffer result(lab.context, CL_MEM_WRITE_ONLY, sum.size_bytes());

  cl::Kernel kernel(lab.program, "add_strided");
  kernel.setArg(0, static_cast<cl_uint>(sum.size()));
  kernel.setArg(1, left);
  kernel.setArg(2, right);
  kernel.setArg(3, result);

  // The kernel loops, so the range need not depend on the length.
  constexpr std::size_t items = 16384;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, 64);
  lab.queue.enqueueReadBuffer(result, CL_FALSE, 0, sum.size_bytes(), sum.data());
  lab.queue.finish();
}
