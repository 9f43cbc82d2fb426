#include <cltutor/lab.hpp>

namespace {

// These repeat the sizes in kernel.cl.
constexpr cl_uint digit_bits = 8;
constexpr std::size_t digits = 1 << digit_bits;
constexpr std::size_t group_size = digits;
constexpr std::size_t tile = group_size * 15;

}  // namespace

// Puts `keys` in ascending order. Each value moves with its key, and equal keys keep their order.
void radix_sort(cltutor::Lab& lab, std::span<cl_uint> keys, std::span<cl_uint> values) {
  using cl::Buffer;
  cl::KernelFunctor<Buffer, cl_uint, cl_uint, Buffer> count_digits(lab.program, "count_digits");
  cl::KernelFunctor<Buffer, cl_uint, Buffer> scan_rows(lab.program, "scan_rows");
  cl::KernelFunctor<Buffer, Buffer, cl_uint, cl_uint, Buffer, Buffer, Buffer, Buffer> move_pairs(
      lab.program, "move_pairs");
  const auto count = static_cast<cl_uint>(keys.size());
  const auto tiles = static_cast<cl_uint>((count + tile - 1) / tile);
  const cl::NDRange group(group_size);
  const cl::EnqueueArgs each_tile(lab.queue, cl::NDRange(tiles * group_size), group);
  const cl::EnqueueArgs each_digit(lab.queue, cl::NDRange(digits * group_size), group);

  const std::size_t bytes = keys.size_bytes();
  Buffer keys_in(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer keys_out(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer values_in(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer values_out(lab.context, CL_MEM_READ_WRITE, bytes);
  const Buffer table(lab.context, CL_MEM_READ_WRITE, digits * tiles * sizeof(cl_uint));
  const Buffer totals(lab.context, CL_MEM_READ_WRITE, digits * sizeof(cl_uint));
  lab.queue.enqueueWriteBuffer(keys_in, CL_FALSE, 0, bytes, keys.data());
  lab.queue.enqueueWriteBuffer(values_in, CL_FALSE, 0, bytes, values.data());

  for (cl_uint shift = 0; shift < 32; shift += digit_bits) {
    count_digits(each_tile, keys_in, count, shift, table);
    scan_rows(each_digit, table, tiles, totals);
    move_pairs(each_tile, keys_in, values_in, count, shift, table, totals, keys_out, values_out);
    std::swap(keys_in, keys_out);
    std::swap(values_in, values_out);
  }
  lab.queue.enqueueReadBuffer(keys_in, CL_FALSE, 0, bytes, keys.data());
  lab.queue.enqueueReadBuffer(values_in, CL_TRUE, 0, bytes, values.data());
}
