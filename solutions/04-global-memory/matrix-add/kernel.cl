// Element (row, col) lies at row * cols + col.
__kernel void add(__global const float* a, __global const float* b, __global float* sum, uint rows,
                  uint cols) {
  // BEGIN YOUR CODE
  // Neighbouring work-items differ in dimension 0, and neighbouring elements in the column.
  const size_t col = get_global_id(0);
  const size_t row = get_global_id(1);
  // END YOUR CODE
  if (row < rows && col < cols) {
    const size_t i = row * cols + col;
    sum[i] = a[i] + b[i];
  }
}
