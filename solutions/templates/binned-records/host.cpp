#include <cltutor/lab.hpp>

#include <climits>

void bin_records(cltutor::Lab& lab, std::span<const cl_int> records, std::span<cl_int> bins) {
  const std::size_t n = records.size() / 4;
  const cl::Buffer records_buffer(lab.context, CL_MEM_READ_ONLY, records.size_bytes());
  const cl::Buffer bins_buffer(lab.context, CL_MEM_READ_WRITE, bins.size_bytes());
  lab.queue.enqueueWriteBuffer(records_buffer, CL_FALSE, 0, records.size_bytes(), records.data());
  lab.queue.enqueueFillBuffer(bins_buffer, cl_int{${operator.empty}}, 0, bins.size_bytes());

  cl::Kernel kernel(lab.program, "bin_records");
  kernel.setArg(0, records_buffer);
  kernel.setArg(1, static_cast<cl_uint>(n));
  kernel.setArg(2, bins_buffer);

  constexpr std::size_t group_size = 128;
  constexpr std::size_t records_per_group = 4 * group_size;
  const std::size_t groups = (n + records_per_group - 1) / records_per_group;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
  lab.queue.enqueueReadBuffer(bins_buffer, CL_TRUE, 0, bins.size_bytes(), bins.data());
}
