// A work-item has one quad, which is four elements, and a group has a tile of GROUP quads.
// The host has padded `data` to whole quads, and `count` is the number of those.
#define GROUP 128

// The sum of the quads of all work-items before this one.
uint sum_before(uint4 quad, __local uint* scratch) {
  const uint id = get_local_id(0);
  const uint own = quad.x + quad.y + quad.z + quad.w;
  uint sum = own;
#pragma unroll
  for (uint reach = 1; reach < GROUP; reach *= 2) {
    scratch[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= reach) sum += scratch[id - reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return sum - own;
}

// Only reads the data. The scan within the group is hidden behind the wait for global memory.
__kernel void sum_tiles(__global const uint4* data, uint count, __global uint* totals) {
  __local uint scratch[GROUP];
  const size_t i = get_global_id(0);
  const uint4 quad = i < count ? data[i] : 0;
  const uint sum = sum_before(quad, scratch) + quad.x + quad.y + quad.z + quad.w;
  if (get_local_id(0) == GROUP - 1) totals[get_group_id(0)] = sum;
}

// offsets[g] is the sum of everything before tile g. The first tile needs none.
__kernel void scan_tiles(__global uint4* data, uint count, __global const uint* offsets) {
  __local uint scratch[GROUP];
  const size_t i = get_global_id(0);
  const uint4 quad = i < count ? data[i] : 0;
  const uint offset = get_group_id(0) > 0 ? offsets[get_group_id(0)] : 0;
  const uint before = offset + sum_before(quad, scratch);
  if (i < count) data[i] = before + (uint4)(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
}
