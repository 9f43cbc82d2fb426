#include <cltutor/lab.hpp>

namespace {

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

// out[i] = taps[0] * signal[i] + taps[1] * signal[i + 1] + ...
// There are 1 to 256 taps, and signal has out.size() + taps.size() - 1 elements.
void fir(cltutor::Lab& lab, std::span<const float> signal, std::span<const float> taps,
         std::span<float> out) {
  const cl::Buffer signal_buffer(lab.context, CL_MEM_READ_ONLY, signal.size_bytes());
  const cl::Buffer taps_buffer(lab.context, CL_MEM_READ_ONLY, taps.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(signal_buffer, CL_FALSE, 0, signal.size_bytes(), signal.data());
  lab.queue.enqueueWriteBuffer(taps_buffer, CL_FALSE, 0, taps.size_bytes(), taps.data());

  constexpr std::size_t group_size = 128;
  cl::Kernel kernel(lab.program, "fir");
  kernel.setArg(0, signal_buffer);
  kernel.setArg(1, taps_buffer);
  kernel.setArg(2, out_buffer);
  kernel.setArg(3, static_cast<cl_uint>(taps.size()));
  kernel.setArg(4, static_cast<cl_uint>(out.size()));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, round_up(out.size(), group_size),
                                 group_size);
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
