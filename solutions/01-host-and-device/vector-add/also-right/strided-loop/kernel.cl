// Stepping by the size of the range keeps neighbouring work-items on neighbouring elements.
__kernel void add_strided(uint count, __global const float* a, __global const float* b,
                          __global float* sum) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    sum[i] = a[i] + b[i];
  }
}
