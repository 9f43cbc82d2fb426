// A pass sorts by the digit of eight bits from `shift` up. A group has a tile of keys, and as many
// work-items as there are digits. The table has a row for each tile, and a column for each digit.
#define DIGITS 256
#define GROUP DIGITS

// The keys of a work-item. The number is odd, so that neighbours start in different banks.
// For a long input, the host builds this file again with more.
#ifndef KEYS
#define KEYS 7
#endif
#define TILE (GROUP * KEYS)

uint digit_of(uint key, uint shift) {
  return (key >> shift) % DIGITS;
}

// Loads every GROUP-th word of a tile that has `size` words. The others sort last.
void load(uint* own, __global const uint* words, uint size) {
  const uint id = get_local_id(0);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) own[i] = i * GROUP + id < size ? words[i * GROUP + id] : UINT_MAX;
}

__kernel void count_digits(__global const uint* keys, uint count, uint shift,
                           __global uint* table) {
  __local uint totals[DIGITS];
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * TILE;
  uint own[KEYS];
  load(own, keys + first, count - first);
  totals[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    if (i * GROUP + id < count - first) atomic_inc(&totals[digit_of(own[i], shift)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  table[get_global_id(0)] = totals[id];
}

// A group has a band of rows. It replaces each cell by the sum of those above it in the band, and
// writes the sums of the whole band to a row of `totals`.
__kernel void scan_columns(__global uint* table, uint rows, uint band, __global uint* totals) {
  enum { BATCH = 32 };  // So many loads are under way together.
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * band;
  const uint end = min(first + band, rows);
  uint sum = 0;
  for (uint row = first; row < end; row += BATCH) {
    uint cells[BATCH];
#pragma unroll
    for (uint i = 0; i < BATCH; ++i) cells[i] = row + i < end ? table[(row + i) * DIGITS + id] : 0;
#pragma unroll
    for (uint i = 0; i < BATCH; ++i) {
      if (row + i < end) table[(row + i) * DIGITS + id] = sum;
      sum += cells[i];
    }
  }
  totals[get_global_id(0)] = sum;
}

// While the entries are in registers, the tile's room serves for counting. So a large tile fits
// into 32 KiB.
typedef union {
  uint tile[TILE];
  struct {
    // A row for each half-digit, and a column for each work-item. `runs` are the same counters.
    union {
      ushort counters[16][GROUP];
      ushort16 runs[GROUP];
    };
    uint sums[2][GROUP];
  };
} Room;

// The sum of `own` over the work-items before this one. Each round reaches four times as far.
// The rounds use the two rows of `sums` in turn, and so need one barrier each.
uint sum_before(uint own, __local Room* room) {
  const uint id = get_local_id(0);
  uint sum = own;
#pragma unroll
  for (uint reach = 1, side = 0; reach < GROUP; reach *= 4, side ^= 1) {
    room->sums[side][id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 1; i < 4; ++i) {
      if (id >= i * reach) sum += room->sums[side][id - i * reach];
    }
  }
  return sum - own;
}

// Replaces each counter by the sum of those before it, row after row.
void scan_counters(__local Room* room) {
  const uint id = get_local_id(0);
  ushort run[16];
  vstore16(room->runs[id], 0, run);
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < 16; ++i) {
    const uint counter = run[i];
    run[i] = sum;
    sum += counter;
  }
  room->runs[id] = vload16(0, run) + (ushort)sum_before(sum, room);
}

// A pair is sorted by way of an entry, which is one word. Its lowest 8 bits are the digit, the next
// 16 the pair's first place in the tile, and the top 8 are free for a rank.
#define ORIGIN_SHIFT 8
#define RANK_SHIFT 24

// Sorts the tile's entries by the half-digit from `shift` up. A work-item takes neighbouring
// entries and has counters of its own, so equal ones keep their order, and no atomic is needed.
void sort_tile(__local Room* room, uint shift) {
  const uint id = get_local_id(0);
  uint entries[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) entries[i] = room->tile[id * KEYS + i];
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint row = 0; row < 16; ++row) room->counters[row][id] = 0;
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint rank = room->counters[(entries[i] >> shift) % 16][id]++;
    entries[i] += rank << RANK_SHIFT;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  scan_counters(room);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint places[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    places[i] = room->counters[(entries[i] >> shift) % 16][id] + (entries[i] >> RANK_SHIFT);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) room->tile[places[i]] = entries[i] % (1 << RANK_SHIFT);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Stores the tile's keys or values in the order of the entries. So neighbouring work-items mostly
// have the same digit, and neighbouring places.
void store(__global uint* out, const uint* own, const uint* entries, uint size, __local Room* room,
           __local const uint* offsets) {
  const uint id = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) room->tile[i * GROUP + id] = own[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint at = i * GROUP + id;
    if (at < size) out[offsets[entries[i] % DIGITS] + at] = room->tile[entries[i] >> ORIGIN_SHIFT];
  }
}

// Before a tile's first key with some digit come all smaller digits, which `totals` counts, and
// the same digit in earlier bands and in the earlier tiles of this band.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void move_pairs(
    __global const uint* keys, __global const uint* restrict values, uint count, uint shift,
    __global const uint* table, __global const uint* bands, uint band, __global const uint* totals,
    __global uint* restrict keys_out, __global uint* restrict values_out) {
  __local Room room;
  __local uint offsets[DIGITS];
  const uint id = get_local_id(0);
  const uint first = get_group_id(0) * TILE;
  const uint size = min(count - first, (uint)TILE);

  uint own[KEYS];
  load(own, keys + first, size);
  offsets[id] = table[get_global_id(0)] + bands[(uint)get_group_id(0) / band * DIGITS + id] +
                sum_before(totals[id], &room);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint at = i * GROUP + id;
    room.tile[at] = digit_of(own[i], shift) + (at << ORIGIN_SHIFT);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_tile(&room, 0);
  sort_tile(&room, 4);

  // The keys are loaded again, mostly from the cache, since keeping them takes too many registers.
  load(own, keys + first, size);

  // Each digit's first entry takes its own place off the offset, which then suits all the others.
  uint entries[KEYS];
#pragma unroll
  for (uint i = 0; i < KEYS; ++i) {
    const uint at = i * GROUP + id;
    entries[i] = room.tile[at];
    const uint digit = entries[i] % DIGITS;
    if (at > 0 && room.tile[at - 1] % DIGITS != digit) offsets[digit] -= at;
  }
  store(keys_out, own, entries, size, &room, offsets);
  load(own, values + first, size);
  store(values_out, own, entries, size, &room, offsets);
}
