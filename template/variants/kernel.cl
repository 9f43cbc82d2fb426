__kernel void combine(__global const float* x, __global float* y, uint n) {
  // BEGIN YOUR CODE
  const uint i = get_global_id(0);
  if (i >= n) return;
  const uint j = ${end.code};
  y[i] = ${operator.code};
  // END YOUR CODE
}
