// From the centres to each point's label, and to each centre's totals.

// BEGIN YOUR CODE
int squared_length(int4 vector) {
  const int4 squares = vector * vector;
  return squares.x + squares.y + squares.z + squares.w;
}

// Adds every point to the totals of its nearest centre. `labels` is null in all rounds but the
// last.
__kernel void assign(__global const int4* points, __constant int4* centres, __global int* labels,
                     __global int* totals, uint n, uint k) {
  __local int own_totals[MAX_CENTRES * TOTALS];
  const uint me = get_local_id(0);
  if (me < k * TOTALS) own_totals[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // The totals are cleared.

  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const int4 point = points[i];
    // With the index in the low bits, one minimum finds the nearest centre, and the first of
    // equals.
    int least = INT_MAX;
    for (int c = 0; c < (int)k; ++c) {
      least = min(least, squared_length(point - centres[c]) * MAX_CENTRES + c);
    }
    const int label = least & (MAX_CENTRES - 1);
    if (labels) labels[i] = label;

    __local int* const own = &own_totals[label * TOTALS];
    atomic_add(&own[0], point.x);
    atomic_add(&own[1], point.y);
    atomic_add(&own[2], point.z);
    atomic_add(&own[3], point.w);
    atomic_inc(&own[DIMS]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // The group's totals are complete.
  if (me < k * TOTALS) atomic_add(&totals[me], own_totals[me]);
}
// END YOUR CODE
