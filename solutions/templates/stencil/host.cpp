#include <cltutor/lab.hpp>

namespace {

constexpr std::size_t tile = 16;  // TILE in kernel.cl

cl::NDRange whole_tiles(std::size_t along_memory, std::size_t across) {
  const auto round_up = [](std::size_t count) { return (count + tile - 1) / tile * tile; };
  return {round_up(along_memory), round_up(across)};
}

}  // namespace

void stencil(cltutor::Lab& lab, std::span<const ${type}> in, std::span<${type}> out, std::size_t rows,
             std::size_t cols) {
  const cl::Buffer in_buffer(lab.context, CL_MEM_READ_ONLY, in.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(in_buffer, CL_FALSE, 0, in.size_bytes(), in.data());

  cl::Kernel kernel(lab.program, "stencil");
  kernel.setArg(0, in_buffer);
  kernel.setArg(1, out_buffer);
  kernel.setArg(2, static_cast<cl_int>(rows));
  kernel.setArg(3, static_cast<cl_int>(cols));

  const cl::NDRange range = whole_tiles(${layout.range});
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NDRange(tile, tile));
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
