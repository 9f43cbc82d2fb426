#define BINS 256

__kernel void count_bytes(__global const uchar* bytes, uint count, __global uint* bins) {
  uint own[BINS] = {0};
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) ++own[bytes[i]];
  for (uint bin = 0; bin < BINS; ++bin) {
    if (own[bin] != 0) atomic_add(&bins[bin], own[bin]);
  }
}
