__kernel void smooth_once(__global const float* before, __global float* after, uint count) {
  const size_t i = get_global_id(0);
  const bool is_inner = i > 0 && i + 1 < count;
  const float mean = is_inner ? (before[i - 1] + before[i] + before[i + 1]) / 3.0f : 0.0f;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (is_inner) after[i] = mean;
}
