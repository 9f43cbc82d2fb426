#define BINS 32

// For your constants and functions.
// BEGIN YOUR CODE
#define EMPTY ${operator.empty}

int4 record_at(__global const int* records, size_t n, size_t i) {
  return ${layout.load};
}
// END YOUR CODE

// The launch may have fewer work-items than there are records.
__kernel void bin_records(__global const int* records, uint n, __global int* bins) {
  // BEGIN YOUR CODE
  __local int group_bins[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) group_bins[bin] = EMPTY;
  barrier(CLK_LOCAL_MEM_FENCE);  // All bins are empty.

  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    const int4 record = record_at(records, n, i);
    const int flags = record.s3;
    const bool counts = ${filter.code};
    if (!counts) continue;

    const int x = record.s0;
    const int y = record.s1;
    const int slot = ${slot.code};
    ${outside.code}
    const int bin = ${outside.bin};
    const int value = record.s2;
    ${operator.atomic}(&group_bins[bin], ${term.code});
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // All terms are in.

  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    if (group_bins[bin] != EMPTY) ${operator.atomic}(&bins[bin], group_bins[bin]);
  }
  // END YOUR CODE
}
