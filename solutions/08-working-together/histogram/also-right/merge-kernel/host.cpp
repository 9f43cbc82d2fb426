#include <cltutor/lab.hpp>

#include <algorithm>

// bins[v] becomes the number of bytes that have the value v. There are 256 bins.
void histogram(cltutor::Lab& lab, std::span<const cl_uchar> bytes, std::span<cl_uint> bins) {
  // More groups count faster, and leave more to merge.
  const std::size_t groups = std::clamp<std::size_t>(bytes.size() / 4096, 1, 256);

  const cl::Buffer bytes_buffer(lab.context, CL_MEM_READ_ONLY, bytes.size_bytes());
  const cl::Buffer parts_buffer(lab.context, CL_MEM_READ_WRITE, groups * bins.size_bytes());
  const cl::Buffer bins_buffer(lab.context, CL_MEM_WRITE_ONLY, bins.size_bytes());
  lab.queue.enqueueWriteBuffer(bytes_buffer, CL_FALSE, 0, bytes.size_bytes(), bytes.data());

  cl::Kernel count(lab.program, "count_parts");
  count.setArg(0, bytes_buffer);
  count.setArg(1, static_cast<cl_uint>(bytes.size()));
  count.setArg(2, parts_buffer);
  lab.queue.enqueueNDRangeKernel(count, cl::NullRange, groups * bins.size(), bins.size());

  cl::Kernel merge(lab.program, "merge_parts");
  merge.setArg(0, parts_buffer);
  merge.setArg(1, static_cast<cl_uint>(groups));
  merge.setArg(2, bins_buffer);
  lab.queue.enqueueNDRangeKernel(merge, cl::NullRange, bins.size());

  lab.queue.enqueueReadBuffer(bins_buffer, CL_TRUE, 0, bins.size_bytes(), bins.data());
}
