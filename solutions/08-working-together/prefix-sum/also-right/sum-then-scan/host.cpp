#include <cltutor/lab.hpp>

namespace {

constexpr std::size_t group_size = 128;  // GROUP in kernel.cl

std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

// Room for `count` elements, and zeros up to the end of the last quad.
cl::Buffer whole_quads(cltutor::Lab& lab, std::size_t count) {
  const std::size_t used = count * sizeof(cl_uint);
  const std::size_t bytes = divide_up(count, 4) * sizeof(cl_uint4);
  cl::Buffer buffer(lab.context, CL_MEM_READ_WRITE, bytes);
  if (used < bytes) lab.queue.enqueueFillBuffer(buffer, cl_uint{0}, used, bytes - used);
  return buffer;
}

// Enqueues the launches that replace each element of `data` by the sum of those before it.
void scan(cltutor::Lab& lab, const cl::Buffer& data, std::size_t count) {
  using Step = cl::KernelFunctor<cl::Buffer, cl_uint, cl::Buffer>;
  const auto quads = static_cast<cl_uint>(divide_up(count, 4));
  const std::size_t tiles = divide_up(quads, group_size);
  const cl::EnqueueArgs range(lab.queue, cl::NDRange(tiles * group_size), cl::NDRange(group_size));

  const cl::Buffer totals = whole_quads(lab, tiles);
  if (tiles > 1) {
    Step(lab.program, "sum_tiles")(range, data, quads, totals);
    scan(lab, totals, tiles);
  }
  Step(lab.program, "scan_tiles")(range, data, quads, totals);
}

}  // namespace

// sums[i] = values[0] + ... + values[i - 1], modulo 2^32. So sums[0] is 0.
void prefix_sum(cltutor::Lab& lab, std::span<const cl_uint> values, std::span<cl_uint> sums) {
  const cl::Buffer data = whole_quads(lab, values.size());
  lab.queue.enqueueWriteBuffer(data, CL_FALSE, 0, values.size_bytes(), values.data());
  scan(lab, data, values.size());
  lab.queue.enqueueReadBuffer(data, CL_TRUE, 0, sums.size_bytes(), sums.data());
}
