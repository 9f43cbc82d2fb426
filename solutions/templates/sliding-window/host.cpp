#include <cltutor/lab.hpp>

void filter(cltutor::Lab& lab, std::span<const ${type}> signal, std::span<const ${type}> taps,
            std::span<${type}> out) {
  const cl::Buffer signal_buffer(lab.context, CL_MEM_READ_ONLY, signal.size_bytes());
  const cl::Buffer taps_buffer(lab.context, CL_MEM_READ_ONLY, taps.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(signal_buffer, CL_FALSE, 0, signal.size_bytes(), signal.data());
  lab.queue.enqueueWriteBuffer(taps_buffer, CL_FALSE, 0, taps.size_bytes(), taps.data());

  // BEGIN YOUR CODE
  cl::Kernel kernel(lab.program, "filter");
  kernel.setArg(0, signal_buffer);
  kernel.setArg(1, taps_buffer);
  kernel.setArg(2, out_buffer);
  kernel.setArg(3, static_cast<cl_int>(signal.size()));
  kernel.setArg(4, static_cast<cl_int>(taps.size()));

  constexpr std::size_t group_size = 128;
  const cl::NDRange range((out.size() + group_size - 1) / group_size * group_size);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group_size);
  // END YOUR CODE
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
