#include <cltutor/lab.hpp>

// sum[i] = a[i] + b[i]. All three have the same length, which is at least 1.
void vector_add(cltutor::Lab& lab, std::span<const float> a, std::span<const float> b,
                std::span<float> sum) {
  // BEGIN YOUR CODE
  // 1. Make a cl::Buffer in lab.context for each of the three arrays.
  // 2. Copy a and b into theirs, through lab.queue.
  // 3. Make the kernel "add" from lab.program, set its arguments, and launch it.
  // 4. Read the result into sum.
  // END YOUR CODE
}
