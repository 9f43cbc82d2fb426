// Probes: small kernels whose behaviour is known. The timing stage runs them to learn what a
// device can tell apart, and as baselines. None is the answer to an exercise.
//
// All take the same arguments. `n` is a power of two, and probes.toml gives each launch.
#define PROBE(name)                                                                          \
  __kernel void name(__global const float* in, __global float* out, __constant float* table, \
                     uint n, uint parameter)

PROBE(copy) {
  const size_t i = get_global_id(0);
  out[i] = in[i];
}

PROBE(copy_wide) {
  const size_t i = get_global_id(0);
  ((__global float4*)out)[i] = ((__global const float4*)in)[i];
}

// Every element once, but neighbouring work-items are `parameter` elements apart.
PROBE(copy_strided) {
  const uint id = get_global_id(0);
  const uint per_pass = n / parameter;
  const uint i = id % per_pass * parameter + id / per_pass;
  out[i] = in[i];
}

// Work that grows with the square of n: every work-item takes (n / parameter)^2 dependent steps.
PROBE(quadratic) {
  const size_t i = get_global_id(0);
  float x = in[i];
  const uint root = n / parameter;
  for (uint step = 0; step < root * root; ++step) x = x * 0.999f + 0.001f;
  out[i] = x;
}

// 16 floating-point operations in each of `parameter` steps, in eight independent chains.
PROBE(multiply_add) {
  const size_t i = get_global_id(0);
  float8 x = (float8)(in[i]) + (float8)(0.f, 1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f);
  for (uint step = 0; step < parameter; ++step) x = mad(x, 0.999f, 0.001f);
  out[i] = dot(x.lo, x.hi);
}

// Adds two matrices, with dimension 0 of the launch running down the columns.
PROBE(add_by_columns) {
  const size_t i = get_global_id(0) * get_global_size(1) + get_global_id(1);
  out[i] = in[i] + in[i ^ n / 2];
}

PROBE(transpose_directly) {
  const size_t col = get_global_id(0);
  const size_t row = get_global_id(1);
  out[col * get_global_size(1) + row] = in[row * get_global_size(0) + col];
}

// The tile has no padding, so reading one of its columns takes 32 passes.
PROBE(transpose_with_conflicts) {
  __local float tile[32][32];
  const size_t x = get_local_id(0);
  const size_t cols = get_global_size(0);
  const size_t first_col = get_group_id(0) * 32;
  const size_t first_row = get_group_id(1) * 32;
  for (size_t y = get_local_id(1); y < 32; y += 8)
    tile[y][x] = in[(first_row + y) * cols + first_col + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t y = get_local_id(1); y < 32; y += 8)
    out[(first_col + y) * (n / cols) + first_row + x] = tile[x][y];
}

// Reads local memory with neighbouring work-items `parameter` words apart.
PROBE(local_stride) {
  __local float words[2048];
  const uint id = get_local_id(0);
  for (uint i = id; i < 2048; i += 256) words[i] = table[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = in[get_global_id(0)];
  for (uint step = 0; step < 32; ++step) sum += words[id % 32 * parameter + step];
  out[get_global_id(0)] = sum;
}

// Each work-item adds up its share. What matters is how many there are.
PROBE(sum_shares) {
  float sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  out[get_global_id(0)] = sum;
}

// One global atomic for each byte, spread at random over `parameter` counters.
PROBE(count_globally) {
  const uint id = get_global_id(0);
  const uint hash = (as_uint(in[id / 4]) + id % 4) * 2654435761u;
  atomic_inc((__global uint*)out + (hash >> 16) % parameter);
}

// The same, in local memory.
PROBE(count_locally) {
  __local uint counter;
  const uint id = get_global_id(0);
  if (get_local_id(0) == 0) counter = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counter, as_uint(in[id / 4]) & 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[get_group_id(0)] = counter;
}
