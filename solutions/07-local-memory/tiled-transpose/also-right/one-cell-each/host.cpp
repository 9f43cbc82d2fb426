#include <cltutor/lab.hpp>

namespace {

constexpr std::size_t side = 16;  // of a group, and so of its tile

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// `in` is rows x cols and `out` is cols x rows. Both are row-major.
void transpose(cltutor::Lab& lab, std::span<const float> in, std::span<float> out, std::size_t rows,
               std::size_t cols) {
  const cl::Buffer in_buffer(lab.context, CL_MEM_READ_ONLY, in.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(in_buffer, CL_FALSE, 0, in.size_bytes(), in.data());

  cl::Kernel kernel(lab.program, "transpose");
  kernel.setArg(0, in_buffer);
  kernel.setArg(1, out_buffer);
  kernel.setArg(2, static_cast<cl_uint>(rows));
  kernel.setArg(3, static_cast<cl_uint>(cols));
  kernel.setArg(4, cl::Local(side * side * sizeof(float)));

  const cl::NDRange range(round_up(cols, side), round_up(rows, side));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(side, side));
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
