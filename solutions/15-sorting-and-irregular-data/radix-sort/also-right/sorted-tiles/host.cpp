#include <cltutor/lab.hpp>

#include <map>

namespace {

// These repeat the sizes in kernel.cl.
constexpr cl_uint digit_bits = 8;
constexpr cl_uint digits = 1 << digit_bits;
constexpr cl_uint group_size = digits;
constexpr cl_uint small_tile = 7 * group_size;

constexpr cl_uint large_tile = 27 * group_size;
constexpr cl_uint band = 128;  // The rows of the table that one group scans.

cl_uint divide_up(cl_uint count, cl_uint divisor) {
  return (count + divisor - 1) / divisor;
}

// Builds kernel.cl for large tiles, once for each context.
const cl::Program& for_large_tiles(const cltutor::Lab& lab) {
  static std::map<cl_context, cl::Program> built;
  cl::Program& program = built[lab.context()];
  if (program() == nullptr) {
    program = cl::Program(lab.context, lab.program.getInfo<CL_PROGRAM_SOURCE>());
    program.build(("-cl-std=CL1.2 -DKEYS=" + std::to_string(large_tile / group_size)).c_str());
  }
  return program;
}

}  // namespace

// Puts `keys` in ascending order. Each value moves with its key, and equal keys keep their order.
void radix_sort(cltutor::Lab& lab, std::span<cl_uint> keys, std::span<cl_uint> values) {
  using cl::Buffer;
  // Large tiles store longer runs of each digit, but a short input has too few for the device.
  const auto count = static_cast<cl_uint>(keys.size());
  const bool is_long = count / large_tile >= lab.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const cl_uint tile_count = divide_up(count, is_long ? large_tile : small_tile);
  const cl_uint band_count = divide_up(tile_count, band);

  const cl::Program& program = is_long ? for_large_tiles(lab) : lab.program;
  cl::KernelFunctor<Buffer, cl_uint, cl_uint, Buffer> count_digits(program, "count_digits");
  cl::KernelFunctor<Buffer, cl_uint, cl_uint, Buffer> scan_columns(program, "scan_columns");
  cl::KernelFunctor<Buffer, Buffer, cl_uint, cl_uint, Buffer, Buffer, cl_uint, Buffer, Buffer,
                    Buffer>
      move_pairs(program, "move_pairs");
  const auto groups = [&](std::size_t how_many) {
    return cl::EnqueueArgs(lab.queue, cl::NDRange(how_many * group_size), cl::NDRange(group_size));
  };

  const std::size_t bytes = keys.size_bytes();
  Buffer keys_in(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer keys_out(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer values_in(lab.context, CL_MEM_READ_WRITE, bytes);
  Buffer values_out(lab.context, CL_MEM_READ_WRITE, bytes);
  constexpr std::size_t row_bytes = digits * sizeof(cl_uint);
  const Buffer table(lab.context, CL_MEM_READ_WRITE, tile_count * row_bytes);
  const Buffer bands(lab.context, CL_MEM_READ_WRITE, band_count * row_bytes);
  const Buffer totals(lab.context, CL_MEM_READ_WRITE, row_bytes);
  lab.queue.enqueueWriteBuffer(keys_in, CL_FALSE, 0, bytes, keys.data());
  lab.queue.enqueueWriteBuffer(values_in, CL_FALSE, 0, bytes, values.data());

  for (cl_uint shift = 0; shift < 32; shift += digit_bits) {
    count_digits(groups(tile_count), keys_in, count, shift, table);
    scan_columns(groups(band_count), table, tile_count, band, bands);
    scan_columns(groups(1), bands, band_count, band_count, totals);
    move_pairs(groups(tile_count), keys_in, values_in, count, shift, table, bands, band, totals,
               keys_out, values_out);
    std::swap(keys_in, keys_out);
    std::swap(values_in, values_out);
  }
  lab.queue.enqueueReadBuffer(keys_in, CL_FALSE, 0, bytes, keys.data());
  lab.queue.enqueueReadBuffer(values_in, CL_TRUE, 0, bytes, values.data());
}
