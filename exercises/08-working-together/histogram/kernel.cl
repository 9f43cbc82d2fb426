#define BINS 256

// `bins` starts at zero. The launch may have fewer work-items than there are bytes.
__kernel void count_bytes(__global const uchar* bytes, uint count, __global uint* bins) {
  // BEGIN YOUR CODE
  // This is right, but the whole device queues up at 256 addresses.
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&bins[bytes[i]]);
  }
  // END YOUR CODE
}
