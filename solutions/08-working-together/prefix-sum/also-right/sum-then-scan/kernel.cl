// A group has a tile of GROUP * QUADS quads, and a quad is four elements. The host has padded
// `data` to whole quads, and `count` is the number of those.
#define GROUP 256
#define QUADS 2

// The sum of `own` over the work-items before this one.
uint sum_before(uint own, __local uint* scratch) {
  const uint id = get_local_id(0);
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

// Loads this work-item's neighbouring quads, and returns their sum.
uint load(uint4* quads, __global const uint4* data, uint count) {
  const size_t first = get_global_id(0) * QUADS;
  uint4 sums = 0;
#pragma unroll
  for (uint i = 0; i < QUADS; ++i) {
    quads[i] = first + i < count ? data[first + i] : 0;
    sums += quads[i];
  }
  return sums.x + sums.y + sums.z + sums.w;
}

__kernel void sum_tiles(__global const uint4* data, uint count, __global uint* totals) {
  __local uint scratch[GROUP];
  uint4 quads[QUADS];
  const uint own = load(quads, data, count);
  const uint before = sum_before(own, scratch);
  if (get_local_id(0) == GROUP - 1) totals[get_group_id(0)] = before + own;
}

// offsets[g] is the sum of everything before tile g. The first tile needs none.
__kernel void scan_tiles(__global uint4* data, uint count, __global const uint* offsets) {
  __local uint scratch[GROUP];
  uint4 quads[QUADS];
  uint sum = get_group_id(0) > 0 ? offsets[get_group_id(0)] : 0;
  sum += sum_before(load(quads, data, count), scratch);

  const size_t first = get_global_id(0) * QUADS;
#pragma unroll
  for (uint i = 0; i < QUADS; ++i) {
    const uint4 quad = quads[i];
    const uint4 sums = sum + (uint4)(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
    if (first + i < count) data[first + i] = sums;
    sum = sums.w + quad.w;
  }
}
