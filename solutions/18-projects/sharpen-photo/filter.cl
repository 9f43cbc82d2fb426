// From the photo to the sharpened grey image.

__constant float weights[2 * RADIUS + 1] = {1 / 256.0f,  8 / 256.0f,  28 / 256.0f,
                                            56 / 256.0f, 70 / 256.0f, 56 / 256.0f,
                                            28 / 256.0f, 8 / 256.0f,  1 / 256.0f};

float grey_of(uint pixel) {
  return 0.25f * (pixel & 255) + 0.625f * (pixel >> 8 & 255) + 0.125f * (pixel >> 16 & 255);
}

// BEGIN YOUR CODE
#define WIDE (GROUP_COLS + 2 * RADIUS)
#define HIGH (TILE_ROWS + 2 * RADIUS)

// The weighted sum of nine values that lie `step` apart. Two that share a weight are added first.
float blur_around(__local const float* centre, int step) {
  return weights[0] * (centre[-4 * step] + centre[4 * step]) +
         weights[1] * (centre[-3 * step] + centre[3 * step]) +
         weights[2] * (centre[-2 * step] + centre[2 * step]) +
         weights[3] * (centre[-step] + centre[step]) + weights[4] * centre[0];
}

// Writes one tile of `sharp`, and raises `peak` to the largest magnitude in it.
__kernel void sharpen(__global const uint* photo, __global float* sharp, __global uint* peak,
                      int rows, int cols) {
  __local float grey[HIGH][WIDE];
  __local float across[HIGH][GROUP_COLS];  // Blurred along the rows.
  __local uint group_peak;
  const int x = get_local_id(0);
  const int me = get_local_id(1) * GROUP_COLS + x;
  const int top = get_group_id(1) * TILE_ROWS;
  const int left = get_group_id(0) * GROUP_COLS;

  if (me == 0) group_peak = 0;
  for (int i = me; i < HIGH * WIDE; i += GROUP_ROWS * GROUP_COLS) {
    const int row = clamp(top + i / WIDE - RADIUS, 0, rows - 1);
    const int col = clamp(left + i % WIDE - RADIUS, 0, cols - 1);
    grey[i / WIDE][i % WIDE] = grey_of(photo[row * cols + col]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // The tile is loaded.

  for (int y = get_local_id(1); y < HIGH; y += GROUP_ROWS) {
    across[y][x] = blur_around(&grey[y][x + RADIUS], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // The rows are blurred.

  float own_peak = 0.0f;
  for (int y = get_local_id(1); y < TILE_ROWS; y += GROUP_ROWS) {
    if (top + y >= rows || left + x >= cols) break;
    const float blurred = blur_around(&across[y + RADIUS][x], GROUP_COLS);
    const float value = 2.0f * grey[y + RADIUS][x + RADIUS] - blurred;
    sharp[(top + y) * cols + left + x] = value;
    own_peak = fmax(own_peak, fabs(value));
  }
  // Floats that are not negative have the same order as their bits.
  atomic_max(&group_peak, as_uint(own_peak));
  barrier(CLK_LOCAL_MEM_FENCE);  // All have offered their peak.
  if (me == 0) atomic_max(peak, group_peak);
}
// END YOUR CODE
