// From the totals to the next centres.

// BEGIN YOUR CODE
// Also clears the totals, which saves the next round a fill.
__kernel void move_centres(__global int* totals, __global int4* centres, uint k) {
  const uint c = get_global_id(0);
  if (c >= k) return;
  __global int* const own = &totals[c * TOTALS];
  const int count = own[DIMS];
  if (count > 0) centres[c] = vload4(0, own) / count;
  vstore4((int4)(0), 0, own);
  own[DIMS] = 0;
}
// END YOUR CODE
