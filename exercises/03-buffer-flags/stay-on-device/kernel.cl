// One step. It writes every element of `after`, the two ends included.
__kernel void smooth_once(__global const float* before, __global float* after, uint count) {
  const size_t i = get_global_id(0);
  if (i >= count) return;

  if (i == 0 || i == count - 1) {
    after[i] = before[i];
  } else {
    after[i] = (before[i - 1] + before[i] + before[i + 1]) / 3.0f;
  }
}
