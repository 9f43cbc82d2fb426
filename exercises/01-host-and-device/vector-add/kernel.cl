// Runs once for every work-item. get_global_id(0) says which one this is.
__kernel void add(__global const float* a, __global const float* b, __global float* sum) {
  // BEGIN YOUR CODE
  // Add the one pair of elements that belongs to this work-item.
  // END YOUR CODE
}
