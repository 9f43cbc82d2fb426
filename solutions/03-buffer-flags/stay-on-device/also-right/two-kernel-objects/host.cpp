#include <cltutor/lab.hpp>

#include <array>

void smooth(cltutor::Lab& lab, std::span<float> data, int steps) {
  if (steps == 0 || data.size() < 3) return;  // Nothing would change.

  const std::array buffers{cl::Buffer(lab.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                      data.size_bytes(), data.data()),
                           cl::Buffer(lab.context, CL_MEM_READ_WRITE, data.size_bytes())};

  // A kernel object keeps its arguments, so two of them can take turns.
  std::array<cl::Kernel, 2> kernels;
  for (std::size_t from = 0; from < 2; ++from) {
    kernels[from] = cl::Kernel(lab.program, "smooth_once");
    kernels[from].setArg(0, buffers[from]);
    kernels[from].setArg(1, buffers[1 - from]);
    kernels[from].setArg(2, static_cast<cl_uint>(data.size()));
  }

  constexpr std::size_t group_size = 64;
  const std::size_t groups = (data.size() + group_size - 1) / group_size;
  for (int step = 0; step < steps; ++step) {
    lab.queue.enqueueNDRangeKernel(kernels[step % 2], cl::NullRange, groups * group_size,
                                   group_size);
  }
  lab.queue.enqueueReadBuffer(buffers[steps % 2], CL_TRUE, 0, data.size_bytes(), data.data());
}
