#define GROUP_SIZE 128

// Each group turns 2 * GROUP_SIZE values into one.
__kernel void shrink(__global const uint* values, uint count, __global uint* sums) {
  __local uint tree[GROUP_SIZE];
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * 2 * GROUP_SIZE + id;
  const uint second = first + GROUP_SIZE;

  // A work-item past the end adds zeros. It cannot return: the barriers need it.
  tree[id] = (first < count ? values[first] : 0) + (second < count ? values[second] : 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (id < stride) tree[id] += tree[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) sums[get_group_id(0)] = tree[0];
}
