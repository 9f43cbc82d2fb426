// From the photo to the sharpened grey image.

__constant float weights[2 * RADIUS + 1] = {1 / 256.0f,  8 / 256.0f,  28 / 256.0f,
                                            56 / 256.0f, 70 / 256.0f, 56 / 256.0f,
                                            28 / 256.0f, 8 / 256.0f,  1 / 256.0f};

float grey_of(uint pixel) {
  return 0.25f * (pixel & 255) + 0.625f * (pixel >> 8 & 255) + 0.125f * (pixel >> 16 & 255);
}

// BEGIN YOUR CODE
__kernel void make_grey(__global const uint* photo, __global float* grey, uint count) {
  const uint i = get_global_id(0);
  if (i < count) grey[i] = grey_of(photo[i]);
}

__kernel void blur_rows(__global const float* grey, __global float* across, int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;
  float sum = 0.0f;
  for (int x = -RADIUS; x <= RADIUS; ++x) {
    sum += weights[RADIUS + x] * grey[row * cols + clamp(col + x, 0, cols - 1)];
  }
  across[row * cols + col] = sum;
}

__kernel void sharpen(__global const float* grey, __global const float* across,
                      __global float* sharp, int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;
  float blurred = 0.0f;
  for (int y = -RADIUS; y <= RADIUS; ++y) {
    blurred += weights[RADIUS + y] * across[clamp(row + y, 0, rows - 1) * cols + col];
  }
  sharp[row * cols + col] = 2.0f * grey[row * cols + col] - blurred;
}
// END YOUR CODE
