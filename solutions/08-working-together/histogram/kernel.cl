#define BINS 256

// `bins` starts at zero. The launch may have fewer work-items than there are bytes.
__kernel void count_bytes(__global const uchar* bytes, uint count, __global uint* bins) {
  // BEGIN YOUR CODE
  __local uint group_bins[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    group_bins[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&group_bins[bytes[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    atomic_add(&bins[bin], group_bins[bin]);
  }
  // END YOUR CODE
}
