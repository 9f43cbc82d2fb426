// A row-major matrix has no gaps, so an element-wise sum can ignore its shape.
__kernel void add_flat(__global const float* a, __global const float* b, __global float* sum,
                       uint count) {
  const size_t quad = get_global_id(0);
  if (4 * quad + 4 <= count) {
    vstore4(vload4(quad, a) + vload4(quad, b), quad, sum);
  } else {
    // Up to three elements are left over. Work-items past the end find none.
    for (size_t i = 4 * quad; i < count; ++i) sum[i] = a[i] + b[i];
  }
}
