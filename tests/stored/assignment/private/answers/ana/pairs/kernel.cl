__kernel void combine(__global const float* x, __global float* y, uint n) {
  // BEGIN YOUR CODE
  const uint i = get_global_id(0);
  if (i >= n) return;
  const uint j = min(i + 3, n - 1);
  y[i] = x[i] * x[j];
  // END YOUR CODE
}
