// From the centres to each point's label, and to each centre's totals.

// BEGIN YOUR CODE
__kernel void assign(__global const int* points, __global const int* centres, __global int* labels,
                     uint n, uint k) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  int least = INT_MAX;
  for (uint c = 0; c < k; ++c) {
    int distance = 0;
    for (uint d = 0; d < DIMS; ++d) {
      const int difference = points[i * DIMS + d] - centres[c * DIMS + d];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      labels[i] = c;
    }
  }
}

__kernel void add_up(__global const int* points, __global const int* labels, __global int* totals,
                     uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  for (uint d = 0; d < DIMS; ++d) atomic_add(&totals[labels[i] * TOTALS + d], points[i * DIMS + d]);
  atomic_inc(&totals[labels[i] * TOTALS + DIMS]);
}
// END YOUR CODE
