__kernel void count_bytes(__global const uchar* bytes, uint count, __global uint* bins) {
  const uint bin = get_local_id(0);
  uint found = 0;
  for (size_t i = get_group_id(0); i < count; i += get_num_groups(0)) found += bytes[i] == bin;
  atomic_add(&bins[bin], found);
}
