#define TILE 32

__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  __local float line[TILE];
  const uint first_col = get_group_id(0) * TILE;
  const uint first_row = get_group_id(1) * TILE;
  const uint width = min((uint)TILE, cols - first_col);
  for (uint row = first_row; row < min(first_row + TILE, rows); ++row) {
    event_t done = async_work_group_copy(line, in + row * cols + first_col, width, 0);
    wait_group_events(1, &done);
    done = async_work_group_strided_copy(out + first_col * rows + row, line, width, rows, 0);
    wait_group_events(1, &done);
  }
}
