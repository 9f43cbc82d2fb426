__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  const uint col = 4 * get_global_id(0);
  const uint row = 4 * get_global_id(1);
  if (row + 4 > rows || col + 4 > cols) {
    for (uint r = row; r < min(row + 4, rows); ++r) {
      for (uint c = col; c < min(col + 4, cols); ++c) out[c * rows + r] = in[r * cols + c];
    }
    return;
  }
  __global const float* from = in + row * cols + col;
  const float16 block = (float16)(vload4(0, from), vload4(0, from + cols),
                                  vload4(0, from + 2 * cols), vload4(0, from + 3 * cols));
  __global float* to = out + col * rows + row;
  vstore4(block.s048c, 0, to);
  vstore4(block.s159d, 0, to + rows);
  vstore4(block.s26ae, 0, to + 2 * rows);
  vstore4(block.s37bf, 0, to + 3 * rows);
}
