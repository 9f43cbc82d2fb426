// Each group writes the sum of its share of `values` to partials[get_group_id(0)].
// `scratch` has one element for each work-item of the group.
__kernel void sum_groups(__global const uint* values, uint count, __global uint* partials,
                         __local uint* scratch) {
  // BEGIN YOUR CODE
  uint sum = 0;
  for (size_t i = 0; i < count; ++i) {
    sum += values[i];
  }
  partials[0] = sum;
  // END YOUR CODE
}
