__kernel void add(__global const float* a, __global const float* b, __global float* sum, uint rows,
                  uint cols) {
  for (size_t i = 0; i < rows * cols; ++i) sum[i] = a[i] + b[i];
}
