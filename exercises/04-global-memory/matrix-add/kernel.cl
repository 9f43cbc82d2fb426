// Element (row, col) lies at row * cols + col.
__kernel void add(__global const float* a, __global const float* b, __global float* sum, uint rows,
                  uint cols) {
  // BEGIN YOUR CODE
  // This is right, and slow on a GPU. How far apart are the elements of two neighbours?
  const size_t row = get_global_id(0);
  const size_t col = get_global_id(1);
  // END YOUR CODE
  if (row < rows && col < cols) {
    const size_t i = row * cols + col;
    sum[i] = a[i] + b[i];
  }
}
