#define TILE 32
#define GROUP_ROWS 8

// A group of TILE x GROUP_ROWS work-items moves one TILE x TILE square, GROUP_ROWS rows at a time.
// in[row * cols + col] goes to out[col * rows + row].
__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  const uint x = get_local_id(0);
  const uint first_col = get_group_id(0) * TILE;
  const uint first_row = get_group_id(1) * TILE;

  // BEGIN YOUR CODE
  // This is right. Its loads are coalesced, but its stores are a whole row of `out` apart.
  for (uint y = get_local_id(1); y < TILE; y += GROUP_ROWS) {
    const uint row = first_row + y;
    const uint col = first_col + x;
    if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
  }
  // END YOUR CODE
}
