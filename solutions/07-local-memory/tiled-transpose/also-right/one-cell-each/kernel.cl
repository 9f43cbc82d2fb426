// Groups must be square, and `tile` must have one cell for each of a group's work-items.
__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols,
                        __local float* tile) {
  const size_t side = get_local_size(0);
  const size_t x = get_local_id(0);
  const size_t y = get_local_id(1);

  const size_t in_col = get_global_id(0);
  const size_t in_row = get_global_id(1);
  if (in_row < rows && in_col < cols) tile[y * side + x] = in[in_row * cols + in_col];

  barrier(CLK_LOCAL_MEM_FENCE);

  // Only the group's position is mirrored here, so x still runs along memory.
  const size_t out_col = get_group_id(1) * side + x;
  const size_t out_row = get_group_id(0) * side + y;
  if (out_row < cols && out_col < rows) out[out_row * rows + out_col] = tile[x * side + y];
}
