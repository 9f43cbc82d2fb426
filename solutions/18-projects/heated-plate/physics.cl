// What holds for one cell.

bool is_on_plate(int row, int col, int rows, int cols) {
  return row >= 0 && row < rows && col >= 0 && col < cols;
}

// A cell keeps half of its heat, and gets an eighth of each neighbour's.
float spread(float own, float around) {
  return 0.5f * own + 0.125f * around;
}
