#define TILE 64
#define QUADS (TILE / 4)  // A quad is four floats, side by side.

// A row of the tile has no spare cell, or its quads would not be aligned. Instead they change
// places, in another way for every four rows, so that a column is spread over all banks.
uint place_of(uint row, uint quad) {
  return row * QUADS + (quad ^ row / 4 % 8);
}

// A group of QUADS x QUADS work-items moves one TILE x TILE square. The host has padded both
// matrices, so that they have 4 * row_quads rows or columns, and 4 * col_quads of the other.
__kernel __attribute__((reqd_work_group_size(QUADS, QUADS, 1))) void transpose(
    __global const float4* restrict in, __global float4* restrict out, uint row_quads,
    uint col_quads) {
  __local float4 tile[TILE * QUADS];  // Laid out like `out`.
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  // Groups that run at the same time go down a column of `in`, and so write long runs of `out`.
  const uint top = get_group_id(0) * QUADS;
  const uint left = get_group_id(1) * QUADS;

  // A work-item turns a block of 4 x 4 in its registers. Its four loads are under way together.
  if (top + y < row_quads && left + x < col_quads) {
    in += 4 * (top + y) * col_quads + left + x;
    const float16 block = (float16)(in[0], in[col_quads], in[2 * col_quads], in[3 * col_quads]);
    tile[place_of(4 * x + 0, y)] = block.s048c;
    tile[place_of(4 * x + 1, y)] = block.s159d;
    tile[place_of(4 * x + 2, y)] = block.s26ae;
    tile[place_of(4 * x + 3, y)] = block.s37bf;
  }

  barrier(CLK_LOCAL_MEM_FENCE);

  // Now x runs along a row of `out`.
  if (top + x < row_quads && left + y < col_quads) {
    out += 4 * (left + y) * row_quads + top + x;
#pragma unroll
    for (uint i = 0; i < 4; ++i) out[i * row_quads] = tile[place_of(4 * y + i, x)];
  }
}
