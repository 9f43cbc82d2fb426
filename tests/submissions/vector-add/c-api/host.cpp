#include <cltutor/lab.hpp>

#include <array>

void vector_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum) {
  const std::size_t count = sum.size();
  const std::size_t bytes = sum.size_bytes();
  const std::array<cl_mem, 3> buffers{
      clCreateBuffer(lab.context(), CL_MEM_READ_ONLY, bytes, nullptr, nullptr),
      clCreateBuffer(lab.context(), CL_MEM_READ_ONLY, bytes, nullptr, nullptr),
      clCreateBuffer(lab.context(), CL_MEM_WRITE_ONLY, bytes, nullptr, nullptr)};
  cl_command_queue queue = lab.queue();
  clEnqueueWriteBuffer(queue, buffers[0], CL_FALSE, 0, bytes, a.data(), 0, nullptr, nullptr);
  clEnqueueWriteBuffer(queue, buffers[1], CL_FALSE, 0, bytes, b.data(), 0, nullptr, nullptr);

  cl_kernel kernel = clCreateKernel(lab.program(), "add", nullptr);
  for (cl_uint i = 0; i < buffers.size(); ++i)
    clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
  cl_event read = nullptr;
  clEnqueueReadBuffer(queue, buffers[2], CL_FALSE, 0, bytes, sum.data(), 0, nullptr, &read);

  // An object lives on until the commands that use it are complete.
  clReleaseKernel(kernel);
  for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  clWaitForEvents(1, &read);
  clReleaseEvent(read);
}
