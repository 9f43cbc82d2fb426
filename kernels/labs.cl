// The kernels of `cltutor lab`. None is the answer to an exercise.
// Each launch covers its array exactly, and every length is a power of two.

// transfers. These use single words, since a misaligned buffer is aligned for nothing wider.

// After this, the only current copy of the buffer is the device's.
__kernel void touch(__global uint* words) {
  words[get_global_id(0)] += 1;
}

// Reads every word four times, so far apart that a cache smaller than the buffer does not help.
__kernel void reread(__global const uint* words, __global uint* found, uint wanted) {
  const uint i = get_global_id(0);
  const uint n = get_global_size(0);
  uint sum = 0;
  for (uint quarter = 0; quarter < 4; ++quarter) sum += words[(i + quarter * (n / 4)) & (n - 1)];
  if (sum == wanted) *found = i;  // So that the compiler must keep the loads.
}

// stride. Every element once, with neighbouring work-items 2^stride_bits elements apart.

uint strided_index(uint stride_bits, uint length_bits) {
  const uint id = get_global_id(0);
  return ((id << stride_bits) & ((1u << length_bits) - 1)) + (id >> (length_bits - stride_bits));
}

__kernel void strided_loads(__global const float* in, __global float* out, uint stride_bits,
                            uint length_bits) {
  out[get_global_id(0)] = in[strided_index(stride_bits, length_bits)];
}

__kernel void strided_stores(__global const float* in, __global float* out, uint stride_bits,
                             uint length_bits) {
  out[strided_index(stride_bits, length_bits)] = in[get_global_id(0)];
}

// banks. Each of 32 neighbours walks along a row of its own, so together they read a column.

#define TILE_WORDS 2048

__kernel void read_columns(__global uint* out, uint row_words, uint steps) {
  __local uint tile[TILE_WORDS];
  for (uint i = get_local_id(0); i < TILE_WORDS; i += get_local_size(0)) tile[i] = i * steps;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint row_start = get_local_id(0) % 32 * row_words;
  uint sum = 0;
  for (uint step = 0; step < steps; ++step) sum += tile[(row_start + step) % TILE_WORDS];
  out[get_global_id(0)] = sum;
}

// spaces. One loop over a table that lies in each space in turn. At any moment, 32 neighbours
// read `spread` different entries. The start moves with each pass, so that the compiler cannot
// lift the table into registers.

#define TABLE_WORDS 32

#define WALK_TABLE(table)                                            \
  const uint start = get_local_id(0) & (spread - 1);                 \
  float sum = 0;                                                     \
  for (uint pass = 0; pass < passes; ++pass) {                       \
    for (uint k = 0; k < TABLE_WORDS; ++k)                           \
      sum = mad(sum, 0.5f, table[(start + pass + k) % TABLE_WORDS]); \
  }                                                                  \
  out[get_global_id(0)] = sum

__kernel void table_in_global(__global const float* table, __global float* out, uint spread,
                              uint passes) {
  WALK_TABLE(table);
}

__kernel void table_in_constant(__constant float* table, __global float* out, uint spread,
                                uint passes) {
  WALK_TABLE(table);
}

__kernel void table_in_local(__global const float* table, __global float* out, uint spread,
                             uint passes) {
  __local float copy[TABLE_WORDS];
  for (uint i = get_local_id(0); i < TABLE_WORDS; i += get_local_size(0)) copy[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  WALK_TABLE(copy);
}

// Registers have no addresses, so a private array with run-time indices ends up in memory.
__kernel void table_in_private(__global const float* table, __global float* out, uint spread,
                               uint passes) {
  float copy[TABLE_WORDS];
  for (uint i = 0; i < TABLE_WORDS; ++i) copy[i] = table[i];
  WALK_TABLE(copy);
}

// As many steps, but the start stays put: once the inner loop is unrolled, every index is known.
__kernel void table_in_registers(__global const float* table, __global float* out, uint spread,
                                 uint passes) {
  const uint start = get_local_id(0) & (spread - 1);
  float copy[TABLE_WORDS];
#pragma unroll
  for (uint i = 0; i < TABLE_WORDS; ++i) copy[i] = table[(start + i) % TABLE_WORDS];
  float sum = 0;
  for (uint pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (uint k = 0; k < TABLE_WORDS; ++k) sum = mad(sum, 0.5f, copy[k]);
  }
  out[get_global_id(0)] = sum;
}

// group-size and break-even. Each step needs the one before.

__kernel void iterate(__global const float* in, __global float* out, uint steps) {
  float x = in[get_global_id(0)];
  for (uint step = 0; step < steps; ++step) x = x * 0.99f + 0.02f;
  out[get_global_id(0)] = x;
}

// roofline. A work-item moves 128 bytes, and does 32 independent operations in each step.

__kernel void multiply_adds(__global const float4* in, __global float4* out, uint steps) {
  const size_t i = get_global_id(0);
  const size_t quarter = get_global_size(0);
  float4 a = in[i];
  float4 b = in[i + quarter];
  float4 c = in[i + 2 * quarter];
  float4 d = in[i + 3 * quarter];
  const float4 factor = 0.99f;
  const float4 term = 0.02f;
  for (uint step = 0; step < steps; ++step) {
    a = a * factor + term;
    b = b * factor + term;
    c = c * factor + term;
    d = d * factor + term;
  }
  out[i] = a;
  out[i + quarter] = b;
  out[i + 2 * quarter] = c;
  out[i + 3 * quarter] = d;
}
