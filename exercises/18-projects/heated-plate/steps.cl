// The steps in time.

// BEGIN YOUR CODE
float cell(__global const float* plate, int row, int col, int rows, int cols) {
  return is_on_plate(row, col, rows, cols) ? plate[row * cols + col] : 0.0f;
}

__kernel void conduct(__global const float* now, __global float* next, int rows, int cols) {
  const int row = get_global_id(0);
  const int col = get_global_id(1);
  if (!is_on_plate(row, col, rows, cols)) return;
  const float around = cell(now, row - 1, col, rows, cols) + cell(now, row + 1, col, rows, cols) +
                       cell(now, row, col - 1, rows, cols) + cell(now, row, col + 1, rows, cols);
  next[row * cols + col] = spread(now[row * cols + col], around);
}

__kernel void add_power(__global const float* power, __global float* plate, int rows, int cols) {
  const int row = get_global_id(0);
  const int col = get_global_id(1);
  if (is_on_plate(row, col, rows, cols)) plate[row * cols + col] += power[row * cols + col];
}
// END YOUR CODE
