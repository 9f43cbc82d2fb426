#include <cltutor/lab.hpp>

// All keys under `smaller` are below `key`, and all under `larger` are above it. Either may be
// null.
struct Node {
  cl_uint key;
  Node* smaller;
  Node* larger;
};

namespace {

// The C functions return their errors, where the classes throw them.
[[maybe_unused]] void check(cl_int error) {
  if (error != CL_SUCCESS) throw cl::Error(error, "a call for SVM");
}

}  // namespace

// Builds a search tree of the keys in one new SVM allocation, with the root in its first node.
// Returns that address, unmapped. The caller frees it.
Node* plant(cltutor::Lab& lab, std::span<const cl_uint> keys) {
  // BEGIN YOUR CODE
  return nullptr;
  // END YOUR CODE
}

// floors[i] becomes the largest key that is at most queries[i], or 0 if there is none.
// `root` points somewhere into an unmapped SVM allocation, which holds the whole tree.
void find_floors(cltutor::Lab& lab, const Node* root, std::span<const cl_uint> queries,
                 std::span<cl_uint> floors) {
  const cl::Buffer queries_buffer(lab.context, CL_MEM_READ_ONLY, queries.size_bytes());
  const cl::Buffer floors_buffer(lab.context, CL_MEM_WRITE_ONLY, floors.size_bytes());
  lab.queue.enqueueWriteBuffer(queries_buffer, CL_FALSE, 0, queries.size_bytes(), queries.data());

  cl::Kernel kernel(lab.program, "descend");
  kernel.setArg(0, queries_buffer);
  kernel.setArg(1, static_cast<cl_uint>(queries.size()));
  kernel.setArg(2, floors_buffer);
  // BEGIN YOUR CODE
  // This passes an empty buffer, which is a null pointer, in place of the root.
  kernel.setArg(3, cl::Buffer());
  // END YOUR CODE
  // A round size leaves the driver a good choice of groups.
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, (queries.size() + 255) / 256 * 256);
  lab.queue.enqueueReadBuffer(floors_buffer, CL_TRUE, 0, floors.size_bytes(), floors.data());
}
