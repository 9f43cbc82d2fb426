// From the sharpened image to the result.

// BEGIN YOUR CODE
// Floats that are not negative have the same order as their bits.
__kernel void find_peak(__global const float* sharp, __global uint* peak, uint count) {
  const uint i = get_global_id(0);
  if (i < count) atomic_max(peak, as_uint(fabs(sharp[i])));
}

__kernel void scale(__global float* sharp, __global const float* peak, uint count) {
  const uint i = get_global_id(0);
  if (i < count) sharp[i] /= *peak;
}
// END YOUR CODE
