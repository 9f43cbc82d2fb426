// Runs once for every work-item. get_global_id(0) says which one this is.
__kernel void add(__global const float* a, __global const float* b, __global float* sum) {
  // BEGIN YOUR CODE
  const size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
  // END YOUR CODE
}
