// Pairs of kernels that differ in one habit, for holding the memory model against a GPU.
// Some are close to answers of exercises, which is why they are not in kernels/.
#define PROBE(name)                                                                          \
  __kernel void name(__global const float* in, __global float* out, __constant float* table, \
                     uint n, uint parameter)

PROBE(copy) {
  out[get_global_id(0)] = in[get_global_id(0)];
}

PROBE(copy_wide) {
  ((__global float4*)out)[get_global_id(0)] = ((__global const float4*)in)[get_global_id(0)];
}

PROBE(copy_strided) {
  const uint id = get_global_id(0);
  const uint i = id % (n / parameter) * parameter + id / (n / parameter);
  out[i] = in[i];
}

// One field of records with eight, stored record by record and field by field.
PROBE(field_of_structs) {
  out[get_global_id(0)] = 2 * in[8 * get_global_id(0)];
}

PROBE(field_of_arrays) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

PROBE(sum_chunks) {
  const uint share = n / get_global_size(0);
  float sum = 0;
  for (uint k = 0; k < share; ++k) sum += in[get_global_id(0) * share + k];
  out[get_global_id(0)] = sum;
}

PROBE(sum_interleaved) {
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  out[get_global_id(0)] = sum;
}

PROBE(transpose_directly) {
  const size_t col = get_global_id(0);
  const size_t row = get_global_id(1);
  out[col * get_global_size(1) + row] = in[row * get_global_size(0) + col];
}

// `parameter` is the length of a row of the tile.
PROBE(transpose_tiled) {
  __local float tile[32 * 33];
  const uint x = get_local_id(0);
  const uint cols = get_global_size(0);
  const uint col = get_group_id(0) * 32;
  const uint row = get_group_id(1) * 32;
  for (uint y = get_local_id(1); y < 32; y += 8)
    tile[y * parameter + x] = in[(row + y) * cols + col + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint y = get_local_id(1); y < 32; y += 8)
    out[(col + y) * (n / cols) + row + x] = tile[x * parameter + y];
}

PROBE(table_global) {
  const float x = in[get_global_id(0)] - 1;
  float sum = 0;
  for (uint k = 0; k < 32; ++k) sum = sum * x + in[k];
  out[get_global_id(0)] = sum;
}

// With `parameter` 0 all lanes read one entry, and with 1 each reads its own.
PROBE(table_constant) {
  const float x = in[get_global_id(0)] - 1;
  float sum = 0;
  for (uint k = 0; k < 32; ++k) sum = sum * x + table[k + parameter * get_local_id(0)];
  out[get_global_id(0)] = sum;
}

// Products with an inner dimension of DEPTH. Both factors are taken from `in`.
#define DEPTH 64

PROBE(multiply_into_global) {
  const uint col = get_global_id(0), row = get_global_id(1), cols = get_global_size(0);
  out[row * cols + col] = 0;
  for (uint k = 0; k < DEPTH; ++k)
    out[row * cols + col] += in[row * DEPTH + k] * in[k * cols + col];
}

PROBE(multiply_into_private) {
  const uint col = get_global_id(0), row = get_global_id(1), cols = get_global_size(0);
  float sum = 0;
  for (uint k = 0; k < DEPTH; ++k) sum += in[row * DEPTH + k] * in[k * cols + col];
  out[row * cols + col] = sum;
}

PROBE(multiply_tiled) {
  __local float a[16][16], b[16][16];
  const uint col = get_global_id(0), row = get_global_id(1), cols = get_global_size(0);
  const uint x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (uint first = 0; first < DEPTH; first += 16) {
    a[y][x] = in[row * DEPTH + first + x];
    b[y][x] = in[(first + y) * cols + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * cols + col] = sum;
}

#define PRIVATE_ARRAY(index)                                      \
  const float x = in[get_global_id(0)];                           \
  float powers[32];                                               \
  for (uint k = 0; k < 32; ++k) powers[k] = x + k;                \
  float sum = 0;                                                  \
  for (uint k = 0; k < 32; ++k) sum = sum * 0.5f + powers[index]; \
  out[get_global_id(0)] = sum;

PROBE(private_at_run_time){PRIVATE_ARRAY((k + as_uint(x)) % 32)}

PROBE(private_fixed){PRIVATE_ARRAY((k + 5) % 32)}

// Work-items change sides every `parameter`.
PROBE(branch) {
  float x = in[get_global_id(0)];
  if (get_global_id(0) / parameter % 2 == 0) {
    for (uint k = 0; k < 64; ++k) x = x * x * 0.25f + 0.5f;
  } else {
    for (uint k = 0; k < 64; ++k) x = (x + 0.25f) * 0.5f - x * 0.125f;
  }
  out[get_global_id(0)] = x;
}

PROBE(count_globally) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_inc((__global uint*)out + as_uint(in[i]) % 256);
  }
}

PROBE(count_locally) {
  __local uint bins[256];
  bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(bins + as_uint(in[i]) % 256);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add((__global uint*)out + get_local_id(0), bins[get_local_id(0)]);
}
