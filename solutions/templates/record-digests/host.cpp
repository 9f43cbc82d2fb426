#include <cltutor/lab.hpp>

void make_digests(cltutor::Lab& lab, std::span<const ${type}> table, std::span<${type}> out,
                  std::size_t batches, std::size_t width, std::size_t fields) {
  const cl::Buffer table_buffer(lab.context, CL_MEM_READ_ONLY, table.size_bytes());
  const cl::Buffer out_buffer(lab.context, CL_MEM_WRITE_ONLY, out.size_bytes());
  lab.queue.enqueueWriteBuffer(table_buffer, CL_FALSE, 0, table.size_bytes(), table.data());

  // BEGIN YOUR CODE
  cl::Kernel kernel(lab.program, "make_digests");
  kernel.setArg(0, table_buffer);
  kernel.setArg(1, out_buffer);
  kernel.setArg(2, static_cast<cl_int>(batches));
  kernel.setArg(3, static_cast<cl_int>(width));
  kernel.setArg(4, static_cast<cl_int>(fields));

  const auto round_up = [](std::size_t count, std::size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
  };
  const cl::NDRange group(32, 8);
  const cl::NDRange range(round_up(${layout.along}, group[0]), round_up(${layout.across}, group[1]));
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group);
  // END YOUR CODE
  lab.queue.enqueueReadBuffer(out_buffer, CL_TRUE, 0, out.size_bytes(), out.data());
}
