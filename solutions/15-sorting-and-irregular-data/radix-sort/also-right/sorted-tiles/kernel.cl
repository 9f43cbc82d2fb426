// A pass sorts by the digit of eight bits from `shift` up. A group has a tile of TILE keys, and a
// work-item for each digit. The table has a row for each digit, and a column for each tile.
#define GROUP 256
#define KEYS 15  // For each work-item. Odd for the banks' sake, and few enough to count in 4 bits.
#define TILE (GROUP * KEYS)
#define OPT_LOCALCOUNT 0
#define OPT_GATHER 0
#define OPT_SCAN 0
#define OPT_EARLY 0

uint digit_of(uint key, uint shift) {
  return (key >> shift) % GROUP;
}

size_t cell_of(uint digit) {
  return digit * get_num_groups(0) + get_group_id(0);
}

uint sum_before(uint own, __local uint* scratch) {
  const uint id = get_local_id(0);
  uint sum = own;
#if OPT_SCAN == 0
#pragma unroll
  for (uint reach = 1; reach < GROUP; reach *= 2) {
    scratch[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= reach) sum += scratch[id - reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#elif OPT_SCAN == 1
#pragma unroll
  for (uint reach = 1, side = 0; reach < GROUP; reach *= 4, side ^= GROUP) {
    scratch[side + id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 1; i < 4; ++i) if (id >= i * reach) sum += scratch[side + id - i * reach];
  }
#else
  scratch[id + id / 16] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 16) {
    uint s = 0;
#pragma unroll
    for (uint i = 0; i < 16; ++i) { uint v = scratch[id * 17 + i]; scratch[id * 17 + i] = s; s += v; }
    scratch[300 + id] = s;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sum += scratch[id + id / 16];
#pragma unroll
  for (uint i = 0; i < 15; ++i) if (i < id / 16) sum += scratch[300 + i];
#endif
  return sum - own;
}

__kernel void count_digits(__global const uint* keys, uint count, uint shift,
                           __global uint* table) {
  __local uint totals[GROUP];
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * TILE + id;
  uint own[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) own[i] = first + i * GROUP < count ? keys[first + i * GROUP] : 0;
  totals[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    if (first + i * GROUP < count) atomic_inc(&totals[digit_of(own[i], shift)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  table[cell_of(id)] = totals[id];
}

// A group replaces each cell of a digit's row by the sum of those before it.
__kernel void scan_rows(__global uint* table, uint tiles, __global uint* totals) {
  __local uint scratch[2 * GROUP];
  __local uint carry;
  __global uint* row = table + get_group_id(0) * tiles;
  const uint id = get_local_id(0);
  uint total = 0;
  for (uint base = 0; base < tiles; base += 8 * GROUP) {
    const uint first = base + 8 * id;
    uint cells[8];
    uint own = 0;
#pragma unroll
    for (uint i = 0; i < 8; ++i) own += cells[i] = first + i < tiles ? row[first + i] : 0;
    uint sum = total + sum_before(own, scratch);
#pragma unroll
    for (uint i = 0; i < 8; ++i) {
      if (first + i < tiles) row[first + i] = sum;
      sum += cells[i];
    }
    if (id == GROUP - 1) carry = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = carry;
  }
  if (id == 0) totals[get_group_id(0)] = total;
}

typedef struct {
  uint tile[TILE];
  union { ushort counters[16][GROUP]; ushort8 runs[2 * GROUP]; };
  uint scratch[2 * GROUP];
  uint offsets[GROUP];
} Shared;

void sort_tile(__local Shared* shared, uint shift) {
  const uint id = get_local_id(0);
  uint entries[KEYS];
  uint ranks[KEYS];
#if OPT_LOCALCOUNT
#pragma unroll
  for (uint d = 0; d < 16; ++d) shared->counters[d][id] = 0;
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) entries[i] = shared->tile[id * KEYS + i];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) ranks[i] = shared->counters[(entries[i] >> shift) % 16][id]++;
#else
  ulong tally = 0;
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    entries[i] = shared->tile[id * KEYS + i];
    const uint at = 4 * ((entries[i] >> shift) % 16);
    ranks[i] = (tally >> at) % 16;
    tally += 1UL << at;
  }
#pragma unroll
  for (uint d = 0; d < 16; ++d) shared->counters[d][id] = (tally >> 4 * d) % 16;
#endif
  barrier(CLK_LOCAL_MEM_FENCE);

  __local uint4* run = (__local uint4*)shared->runs + 2 * id;
  const uint4 lo = run[0], hi = run[1];
  uint pairs[8] = {lo.x, lo.y, lo.z, lo.w, hi.x, hi.y, hi.z, hi.w};
  uint own = 0;
#pragma unroll
  for (uint i = 0; i < 8; ++i) own += pairs[i];
  uint sum = sum_before(own % 65536 + own / 65536, shared->scratch);
#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    const uint p = pairs[i];
    pairs[i] = sum * 0x10001 + (p << 16);
    sum += p * 0x10001 >> 16;
  }
  run[0] = (uint4)(pairs[0], pairs[1], pairs[2], pairs[3]);
  run[1] = (uint4)(pairs[4], pairs[5], pairs[6], pairs[7]);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) ranks[i] += shared->counters[(entries[i] >> shift) % 16][id];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) shared->tile[ranks[i]] = entries[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void move_pairs(
    __global const uint* restrict keys, __global const uint* restrict values, uint count, uint shift,
    __global const uint* restrict table, __global const uint* restrict totals, __global uint* restrict keys_out,
    __global uint* restrict values_out) {
  __local Shared shared;
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * TILE;
  const uint size = min((uint)TILE, count - first);
  keys += first;
  values += first;
  uint own[KEYS], vals[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) own[i] = i * GROUP + id < size ? keys[i * GROUP + id] : UINT_MAX;
#if OPT_EARLY
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) vals[i] = i * GROUP + id < size ? values[i * GROUP + id] : 0;
#endif
  shared.offsets[id] = table[cell_of(id)] + sum_before(totals[id], shared.scratch);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) shared.tile[i * GROUP + id] = digit_of(own[i], shift) | (i * GROUP + id) << 8;
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_tile(&shared, 0);
  sort_tile(&shared, 4);
#if !OPT_EARLY && !OPT_GATHER
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) vals[i] = i * GROUP + id < size ? values[i * GROUP + id] : 0;
#endif
  uint entries[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint j = i * GROUP + id;
    entries[i] = shared.tile[j];
    if (j > 0 && shared.tile[j - 1] % 256 != entries[i] % 256) shared.offsets[entries[i] % 256] -= j;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#if OPT_GATHER
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint j = i * GROUP + id;
    const uint place = shared.offsets[entries[i] % 256] + j;
    if (j < size) { keys_out[place] = keys[entries[i] >> 8]; values_out[place] = values[entries[i] >> 8]; }
  }
#else
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) shared.tile[i * GROUP + id] = own[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint j = i * GROUP + id;
    if (j < size) keys_out[shared.offsets[entries[i] % 256] + j] = shared.tile[entries[i] >> 8];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) shared.tile[i * GROUP + id] = vals[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint j = i * GROUP + id;
    if (j < size) values_out[shared.offsets[entries[i] % 256] + j] = shared.tile[entries[i] >> 8];
  }
#endif
}
