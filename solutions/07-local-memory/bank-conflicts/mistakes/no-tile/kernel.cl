#define TILE 32
#define GROUP_ROWS 8

__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  const uint col = get_global_id(0);
  for (uint y = get_local_id(1); y < TILE; y += GROUP_ROWS) {
    const uint row = get_group_id(1) * TILE + y;
    if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
  }
}
