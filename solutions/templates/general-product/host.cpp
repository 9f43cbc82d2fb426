#include <cltutor/lab.hpp>

namespace {

cl::Buffer upload(cltutor::Lab& lab, std::span<const ${type}> data) {
  cl::Buffer buffer(lab.context, CL_MEM_READ_ONLY, data.size_bytes());
  lab.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, data.size_bytes(), data.data());
  return buffer;
}

}  // namespace

void multiply(cltutor::Lab& lab, std::span<const ${type}> a, std::span<const ${type}> b,
              std::span<const ${type}> bias, std::span<${type}> c, std::size_t m, std::size_t n,
              std::size_t k) {
  const cl::Buffer a_buffer = upload(lab, a);
  const cl::Buffer b_buffer = upload(lab, b);
  const cl::Buffer bias_buffer = upload(lab, bias);
  const cl::Buffer c_buffer(lab.context, CL_MEM_WRITE_ONLY, c.size_bytes());

  // BEGIN YOUR CODE
  cl::Kernel kernel(lab.program, "multiply");
  kernel.setArg(0, a_buffer);
  kernel.setArg(1, b_buffer);
  kernel.setArg(2, bias_buffer);
  kernel.setArg(3, c_buffer);
  kernel.setArg(4, static_cast<cl_int>(m));
  kernel.setArg(5, static_cast<cl_int>(n));
  kernel.setArg(6, static_cast<cl_int>(k));

  constexpr std::size_t group = 16;  // GROUP in kernel.cl
  constexpr std::size_t each = 4;    // EACH in kernel.cl
  constexpr std::size_t side = group * each;
  const auto items_for = [](std::size_t count) { return (count + side - 1) / side * group; };
  const cl::NDRange range(${c.range});
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(group, group));
  // END YOUR CODE
  lab.queue.enqueueReadBuffer(c_buffer, CL_TRUE, 0, c.size_bytes(), c.data());
}
