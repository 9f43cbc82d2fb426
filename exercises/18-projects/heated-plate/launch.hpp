#pragma once

#include <cltutor/lab.hpp>

// A new buffer that holds `bytes`. They must stay as they are until the queue has been waited for.
cl::Buffer upload(cltutor::Lab& lab, cl_mem_flags flags, std::span<const std::byte> bytes);

// The work-items that cover `count` elements, if each group of `items` takes `elements` of them.
std::size_t items_for(std::size_t count, std::size_t elements, std::size_t items);

// Enqueues a kernel with these arguments.
template <typename... Arguments>
void launch(cltutor::Lab& lab, cl::Kernel& kernel, const cl::NDRange& range,
            const cl::NDRange& group, const Arguments&... arguments) {
  cl_uint index = 0;
  (kernel.setArg(index++, arguments), ...);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, group);
}
