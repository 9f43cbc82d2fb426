#include <cltutor/lab.hpp>

namespace {

constexpr std::size_t tile = 32;       // TILE in kernel.cl
constexpr std::size_t group_rows = 8;  // GROUP_ROWS in kernel.cl

std::size_t tiles_for(std::size_t count) {
  return (count + tile - 1) / tile;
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

  // One group for each tile of `in`.
  const cl::NDRange range(tiles_for(cols) * tile, tiles_for(rows) * group_rows);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(tile, group_rows));
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
