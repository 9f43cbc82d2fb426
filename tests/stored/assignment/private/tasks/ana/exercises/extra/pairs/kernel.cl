__kernel void combine(__global const float* x, __global float* y, uint n) {
  // BEGIN YOUR CODE

  // END YOUR CODE
}
