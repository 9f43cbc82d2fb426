__kernel void sum_groups(__global const uint* values, uint count, __global uint* partials,
                         __local uint* scratch) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_add(partials, values[i]);
  }
}
