#include <cltutor/lab.hpp>

// The sum of all values, modulo 2^32.
cl_uint sum(cltutor::Lab& lab, std::span<const cl_uint> values) {
  constexpr std::size_t group_size = 128;  // GROUP_SIZE in kernel.cl
  constexpr std::size_t values_per_group = 2 * group_size;

  cl::Buffer current(lab.context, CL_MEM_READ_ONLY, values.size_bytes());
  lab.queue.enqueueWriteBuffer(current, CL_FALSE, 0, values.size_bytes(), values.data());

  cl::Kernel kernel(lab.program, "shrink");
  std::size_t count = values.size();
  do {
    // A pass needs a buffer of its own: one group's sum would overwrite another group's input.
    const std::size_t groups = (count + values_per_group - 1) / values_per_group;
    const cl::Buffer next(lab.context, CL_MEM_READ_WRITE, groups * sizeof(cl_uint));
    kernel.setArg(0, current);
    kernel.setArg(1, static_cast<cl_uint>(count));
    kernel.setArg(2, next);
    lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
    current = next;
    count = groups;
  } while (count > 1);

  cl_uint total = 0;
  lab.queue.enqueueReadBuffer(current, CL_TRUE, 0, sizeof total, &total);
  return total;
}
