__kernel void transpose(__global const float* in, __global float* out, uint rows, uint cols) {
  const uint col = get_global_id(0);
  const uint row = get_global_id(1);
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}
