// The steps in time.

// BEGIN YOUR CODE
// Makes up to RIM steps. Tiles overlap, so that each has all that its middle depends on.
__kernel void advance(__global const float* power, __global const float* now, __global float* next,
                      int rows, int cols, int steps) {
  __local float tile[TILE_ROWS][TILE_COLS];
  const int x = get_local_id(0);
  const int top = get_local_id(1) * STRIP;
  const int col = (int)get_group_id(0) * (TILE_COLS - 2 * RIM) - RIM + x;
  const int first_row = (int)get_group_id(1) * (TILE_ROWS - 2 * RIM) - RIM + top;

  float heat[STRIP];
  float gain[STRIP];
  float on_plate[STRIP];  // 1 or 0. As a factor, it holds the cells outside at 0 without a branch.
#pragma unroll
  for (int i = 0; i < STRIP; ++i) {
    const bool is_inside = is_on_plate(first_row + i, col, rows, cols);
    const int index = (first_row + i) * cols + col;
    heat[i] = is_inside ? now[index] : 0.0f;
    gain[i] = is_inside ? power[index] : 0.0f;
    on_plate[i] = is_inside;
  }

  // At the edge of the tile any neighbour will do, since those cells go wrong anyway.
  const int left = max(x - 1, 0);
  const int right = min(x + 1, TILE_COLS - 1);
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < STRIP; ++i) tile[top + i][x] = heat[i];
    barrier(CLK_LOCAL_MEM_FENCE);  // The tile holds this step's temperatures.

    float above = tile[max(top - 1, 0)][x];
    const float below_strip = tile[min(top + STRIP, TILE_ROWS - 1)][x];
#pragma unroll
    for (int i = 0; i < STRIP; ++i) {
      const float below = i + 1 < STRIP ? heat[i + 1] : below_strip;
      const float around = above + below + tile[top + i][left] + tile[top + i][right];
      above = heat[i];
      heat[i] = on_plate[i] * spread(above, around) + gain[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody needs them any more.
  }

  if (x < RIM || x >= TILE_COLS - RIM) return;
#pragma unroll
  for (int i = 0; i < STRIP; ++i) {
    const bool is_in_middle = top + i >= RIM && top + i < TILE_ROWS - RIM;
    if (is_in_middle && on_plate[i] != 0.0f) next[(first_row + i) * cols + col] = heat[i];
  }
}
// END YOUR CODE
