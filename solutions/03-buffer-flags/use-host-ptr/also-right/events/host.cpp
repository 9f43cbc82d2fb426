#include <cltutor/lab.hpp>

void scale_in_place(cltutor::Lab& lab, std::span<float> data, float factor) {
  const cl::Buffer buffer(lab.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, data.size_bytes(),
                          data.data());
  cl::KernelFunctor<cl::Buffer, float, cl_uint> scale(lab.program, "scale");
  scale(cl::EnqueueArgs(lab.queue, cl::NDRange(data.size())), buffer, factor,
        static_cast<cl_uint>(data.size()));

  // The host reads nothing through the pointer, so it need not wait before it unmaps. The queue is
  // in order: once the unmap is complete, the map has brought `data` up to date.
  void* mapped = lab.queue.enqueueMapBuffer(buffer, CL_FALSE, CL_MAP_READ, 0, data.size_bytes());
  cl::Event unmapped;
  lab.queue.enqueueUnmapMemObject(buffer, mapped, nullptr, &unmapped);
  unmapped.wait();
}
