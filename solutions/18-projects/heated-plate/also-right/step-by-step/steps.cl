float cell(__global const float* plate, int row, int col, int rows, int cols) {
  return is_on_plate(row, col, rows, cols) ? plate[row * cols + col] : 0.0f;
}

__kernel void advance(__global const float* power, __global const float* now, __global float* next,
                      int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (!is_on_plate(row, col, rows, cols)) return;
  const float around = cell(now, row - 1, col, rows, cols) + cell(now, row + 1, col, rows, cols) +
                       cell(now, row, col - 1, rows, cols) + cell(now, row, col + 1, rows, cols);
  next[row * cols + col] = spread(now[row * cols + col], around) + power[row * cols + col];
}
