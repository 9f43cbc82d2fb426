#define BINS 256

// Groups have BINS work-items, so each work-item looks after one bin.
__kernel void count_parts(__global const uchar* bytes, uint count, __global uint* parts) {
  __local uint counts[BINS];
  const size_t bin = get_local_id(0);
  counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&counts[bytes[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  parts[get_group_id(0) * BINS + bin] = counts[bin];
}

// One work-item for each bin. The end of the first launch is what makes all parts complete.
__kernel void merge_parts(__global const uint* parts, uint part_count, __global uint* bins) {
  const size_t bin = get_global_id(0);
  uint total = 0;
  for (uint part = 0; part < part_count; ++part) total += parts[part * BINS + bin];
  bins[bin] = total;
}
