#define GROUP_SIZE 128  // As in host.cpp.
#define MAX_TAPS 256

__kernel void fir(__global const float* signal, __constant float* taps, __global float* out,
                  uint tap_count, uint out_count) {
  // Neighbouring outputs share all their samples but one, so the group fetches each just once.
  __local float window[GROUP_SIZE + MAX_TAPS - 1];
  const size_t first = get_group_id(0) * GROUP_SIZE;
  const size_t item = get_local_id(0);
  const size_t outputs = min((size_t)GROUP_SIZE, out_count - first);
  for (size_t j = item; j < outputs + tap_count - 1; j += GROUP_SIZE) {
    window[j] = signal[first + j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Only now may spare work-items leave: all of them have to reach the barrier.
  if (item >= outputs) return;
  float sum = 0.0f;
  for (uint k = 0; k < tap_count; ++k) {
    sum = fma(taps[k], window[item + k], sum);
  }
  out[first + item] = sum;
}
