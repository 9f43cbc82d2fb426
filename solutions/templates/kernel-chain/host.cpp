#include <cltutor/lab.hpp>

#include <utility>

void run_rounds(cltutor::Lab& lab, std::span<cl_uint> first, std::span<cl_uint> second,
                std::span<const cl_uint> keys) {
  // BEGIN YOUR CODE
  const auto n = static_cast<cl_uint>(first.size());
  const std::size_t bytes = first.size_bytes();
  cl::Buffer a(lab.context, CL_MEM_READ_WRITE, bytes);
  cl::Buffer b(lab.context, CL_MEM_READ_WRITE, bytes);
  cl::Buffer new_a(lab.context, CL_MEM_READ_WRITE, bytes);
  cl::Buffer new_b(lab.context, CL_MEM_READ_WRITE, bytes);
  const cl::Buffer t(lab.context, CL_MEM_READ_WRITE, bytes);
  lab.queue.enqueueWriteBuffer(a, CL_FALSE, 0, bytes, first.data());
  lab.queue.enqueueWriteBuffer(b, CL_FALSE, 0, bytes, second.data());

  using cl::Buffer;
  cl::KernelFunctor<Buffer, Buffer, Buffer, cl_uint> gather(lab.program, "gather");
  cl::KernelFunctor<Buffer, Buffer, cl_uint> blend(lab.program, "blend");
  cl::KernelFunctor<Buffer, Buffer, Buffer, cl_uint, cl_uint> join(lab.program, "join");
  constexpr std::size_t group_size = 64;
  const std::size_t groups = (n + group_size - 1) / group_size;
  const cl::EnqueueArgs launch(lab.queue, groups * group_size, group_size);

  // The queue is in order, so each launch sees the results of those before it.
  for (const cl_uint key : keys) {
    ${graph.code}
    std::swap(a, new_a);
    std::swap(b, new_b);
  }
  lab.queue.enqueueReadBuffer(a, CL_FALSE, 0, bytes, first.data());
  lab.queue.enqueueReadBuffer(b, CL_TRUE, 0, bytes, second.data());
  // END YOUR CODE
}
