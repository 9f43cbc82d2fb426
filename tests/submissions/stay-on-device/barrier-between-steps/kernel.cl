__kernel void smooth_once(__global float* before, __global float* after, uint count, int steps) {
  const size_t i = get_global_id(0);
  for (int step = 0; step < steps; ++step) {
    if (i == 0 || i == count - 1) {
      after[i] = before[i];
    } else if (i < count) {
      after[i] = (before[i - 1] + before[i] + before[i + 1]) / 3.0f;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    __global float* const written = after;
    after = before;
    before = written;
  }
}
