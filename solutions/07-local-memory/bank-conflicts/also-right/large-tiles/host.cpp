#include <cltutor/lab.hpp>

namespace {

constexpr std::size_t quads = 16;  // QUADS in kernel.cl

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// `in` is rows x cols and `out` is cols x rows. Both are row-major.
void transpose(cltutor::Lab& lab, std::span<const float> in, std::span<float> out, std::size_t rows,
               std::size_t cols) {
  // On the device, both sides are multiples of four. The transfers add and drop the padding.
  const auto row_quads = static_cast<cl_uint>(round_up(rows, 4) / 4);
  const auto col_quads = static_cast<cl_uint>(round_up(cols, 4) / 4);
  const std::size_t bytes = sizeof(cl_float16) * row_quads * col_quads;
  const cl::Buffer in_buffer(lab.context, CL_MEM_READ_ONLY, bytes);
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, bytes);
  if (bytes > in.size_bytes()) lab.queue.enqueueFillBuffer(in_buffer, 0.0F, 0, bytes);
  lab.queue.enqueueWriteBufferRect(in_buffer, CL_FALSE, {0, 0, 0}, {0, 0, 0},
                                   {cols * sizeof(float), rows, 1}, col_quads * sizeof(cl_float4),
                                   0, 0, 0, in.data());

  cl::Kernel kernel(lab.program, "transpose");
  kernel.setArg(0, in_buffer);
  kernel.setArg(1, out_buffer);
  kernel.setArg(2, row_quads);
  kernel.setArg(3, col_quads);
  const cl::NDRange range(round_up(row_quads, quads), round_up(col_quads, quads));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(quads, quads));

  lab.queue.enqueueReadBufferRect(out_buffer, CL_TRUE, {0, 0, 0}, {0, 0, 0},
                                  {rows * sizeof(float), cols, 1}, row_quads * sizeof(cl_float4), 0,
                                  0, 0, out.data());
}
