#include <cltutor/lab.hpp>

#include <vector>

namespace {

// A buffer that kernels may read, with a copy of `array`, which must not be empty.
template <typename T>
cl::Buffer upload(cltutor::Lab& lab, std::span<const T> array) {
  cl::Buffer buffer(lab.context, CL_MEM_READ_ONLY, array.size_bytes());
  lab.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, array.size_bytes(), array.data());
  return buffer;
}

}  // namespace

void combine_rows(cltutor::Lab& lab, std::span<const cl_int> values,
                  std::span<const cl_uint> columns, std::span<const cl_uint> bounds,
                  std::span<const cl_int> x, std::span<cl_int> y) {
  const auto rows = static_cast<cl_uint>(y.size());
  const cl::Buffer values_buffer = upload(lab, values);
  const cl::Buffer columns_buffer = upload(lab, columns);
  const cl::Buffer bounds_buffer = upload(lab, bounds);
  const cl::Buffer x_buffer = upload(lab, x);
  const cl::Buffer y_buffer(lab.context, CL_MEM_READ_WRITE, y.size_bytes());
  // A kernel whose first six arguments are set.
  const auto kernel_named = [&](const char* name) {
    cl::Kernel kernel(lab.program, name);
    kernel.setArg(0, values_buffer);
    kernel.setArg(1, columns_buffer);
    kernel.setArg(2, bounds_buffer);
    kernel.setArg(3, x_buffer);
    kernel.setArg(4, y_buffer);
    kernel.setArg(5, rows);
    return kernel;
  };

  // BEGIN YOUR CODE
  constexpr std::size_t group_size = 64;
  constexpr cl_uint longest_short_row = 32;
  cl::Kernel short_rows = kernel_named("short_rows");
  short_rows.setArg(6, longest_short_row);
  const std::size_t groups = (rows + group_size - 1) / group_size;
  lab.queue.enqueueNDRangeKernel(short_rows, cl::NullRange, groups * group_size, group_size);

  std::vector<cl_uint> list;
  for (cl_uint row = 0; row < rows; ++row) {
    const cl_uint length = ${bounds.length};
    if (length > longest_short_row) list.push_back(row);
  }
  if (!list.empty()) {
    const cl::Buffer list_buffer = upload<cl_uint>(lab, list);
    cl::Kernel long_rows = kernel_named("long_rows");
    long_rows.setArg(6, list_buffer);
    long_rows.setArg(7, cl::Local(group_size * sizeof(cl_int)));
    lab.queue.enqueueNDRangeKernel(long_rows, cl::NullRange, list.size() * group_size, group_size);
  }
  // END YOUR CODE

  lab.queue.enqueueReadBuffer(y_buffer, CL_TRUE, 0, y.size_bytes(), y.data());
}
