// From the sharpened image to the result.

// BEGIN YOUR CODE
// A work-item takes many pixels, so that it loads the peak and divides only once.
__kernel void scale(__global float* sharp, __global const float* peak, uint count) {
  const float factor = 1.0f / *peak;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) sharp[i] *= factor;
}
// END YOUR CODE
