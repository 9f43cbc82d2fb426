// From the centres to each point's label, and to each centre's totals.

// BEGIN YOUR CODE
__kernel void assign(__global const int4* points, __constant int4* centres, __global int* labels,
                     uint n, uint k) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const int4 point = points[i];
  int least = INT_MAX;
  int label = 0;
  for (uint c = 0; c < k; ++c) {
    const int4 difference = point - centres[c];
    const int4 squares = difference * difference;
    const int distance = squares.x + squares.y + squares.z + squares.w;
    label = distance < least ? c : label;
    least = min(least, distance);
  }
  labels[i] = label;
}

__kernel void add_up(__global const int* points, __global const int* labels, __global int* totals,
                     uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  for (uint d = 0; d < DIMS; ++d) atomic_add(&totals[labels[i] * TOTALS + d], points[i * DIMS + d]);
  atomic_inc(&totals[labels[i] * TOTALS + DIMS]);
}
// END YOUR CODE
