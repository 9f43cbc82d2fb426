#include "launch.hpp"

cl::Buffer upload(cltutor::Lab& lab, cl_mem_flags flags, std::span<const std::byte> bytes) {
  cl::Buffer buffer(lab.context, flags, bytes.size());
  lab.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes.size(), bytes.data());
  return buffer;
}

std::size_t items_for(std::size_t count, std::size_t elements, std::size_t items) {
  return (count + elements - 1) / elements * items;
}
