// From the totals to the next centres.

// BEGIN YOUR CODE
__kernel void move_centres(__global const int* totals, __global int* centres, uint k) {
  const uint c = get_global_id(0);
  if (c >= k) return;
  const int count = totals[c * TOTALS + DIMS];
  if (count == 0) return;
  for (uint d = 0; d < DIMS; ++d) centres[c * DIMS + d] = totals[c * TOTALS + d] / count;
}
// END YOUR CODE
