#define TILE 32
#define GROUP_ROWS 8

// Where cell (y, x) is kept. XOR reorders each row in another way, so both a row and a column are
// spread over all 32 banks.
uint cell(uint y, uint x) {
  return y * TILE + (x ^ y);
}

__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  __local float tile[TILE * TILE];
  const uint x = get_local_id(0);
  const uint left = get_group_id(0) * TILE;
  const uint top = get_group_id(1) * TILE;
  // The last tile of a row or column may be cut short.
  const uint width = min((uint)TILE, cols - left);
  const uint height = min((uint)TILE, rows - top);

  if (x < width) {
    for (uint y = get_local_id(1); y < height; y += GROUP_ROWS) {
      tile[cell(y, x)] = in[(top + y) * cols + left + x];
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);

  if (x < height) {
    for (uint y = get_local_id(1); y < width; y += GROUP_ROWS) {
      out[(left + y) * rows + top + x] = tile[cell(x, y)];
    }
  }
}
