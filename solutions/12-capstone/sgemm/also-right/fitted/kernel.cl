// C = A * B. A is m x k, B is k x n and C is m x n. All are row-major, and none is padded.

// The GPU's kernels. The host builds them anew for each tiling, and defines these:
//   TILE_ROWS, TILE_COLS  the outputs of a group
//   ITEM_ROWS, ITEM_COLS  the outputs of a work-item
//   ALIGNED               whether n and k are multiples of 4, so that rows consist of float4s
#ifdef TILE_ROWS

#define DEPTH 8
#define GROUP_ROWS (TILE_ROWS / ITEM_ROWS)
#define GROUP_COLS (TILE_COLS / ITEM_COLS)
#define ITEMS (GROUP_ROWS * GROUP_COLS)

// A quad is four floats. The quads of A's tile share out evenly over the work-items. Those of B's
// may not, and then some work-items drop their last load.
#define ROW_QUADS (TILE_ROWS / 4)
#define COL_QUADS (TILE_COLS / 4)
#define A_LOADS (ROW_QUADS * DEPTH / ITEMS)
#define B_LOADS ((COL_QUADS * DEPTH + ITEMS - 1) / ITEMS)
#define B_IS_EVEN (COL_QUADS * DEPTH % ITEMS == 0)

// A's tile is transposed. Its extra quad keeps the transposing stores out of each other's banks.
typedef struct {
  float4 a[DEPTH][ROW_QUADS + 1];
  float4 b[DEPTH][COL_QUADS];
} Tiles;

// A work-item's share of the tiles, in registers on its way from global to local memory.
typedef struct {
  float4 a[A_LOADS];
  float4 b[B_LOADS];
} Share;

// A work-item's piece of one column of A's tile, and of one row of B's.
typedef struct {
  float a[ITEM_ROWS];
  float b[ITEM_COLS];
} Factors;

// Where the group's next tiles start, and how many rows and columns C has from the group's corner.
typedef struct {
  __global const float* a;
  __global const float* b;
  uint n, k, rows, cols;
} Source;

// Steps p to p + 3 of the row of A that begins at `start`, with zeros from `depth` on.
float4 load_a(__global const float* a, uint start, uint p, uint depth) {
  a += start + p;
  if (ALIGNED) return p < depth ? *(__global const float4*)a : 0;
  return (float4)(p + 0 < depth ? a[0] : 0, p + 1 < depth ? a[1] : 0, p + 2 < depth ? a[2] : 0,
                  p + 3 < depth ? a[3] : 0);
}

// Unless rows are aligned, a quad's columns lie a quarter of a tile apart, in B and in C alike.
// Its floats then move one by one, and neighbouring work-items still have neighbouring addresses.
float4 load_b(__global const float* b, uint start, uint quad, uint cols) {
  if (ALIGNED) return *(__global const float4*)(b + (start + min(4 * quad, cols - 4)));
  const uint4 at = start + min(quad + COL_QUADS * (uint4)(0, 1, 2, 3), cols - 1);
  return (float4)(b[at.x], b[at.y], b[at.z], b[at.w]);
}

void store_c(__global float* row, uint quad, uint cols, const float* four) {
  if (ALIGNED) {
    if (4 * quad < cols) *(__global float4*)(row + 4 * quad) = vload4(0, four);
    return;
  }
#pragma unroll
  for (uint i = 0; i < 4; ++i) {
    if (quad + i * COL_QUADS < cols) row[quad + i * COL_QUADS] = four[i];
  }
}

// Loads a share of the next `depth` steps of k, and moves on. Past the edge of a matrix it repeats
// the last row or column, which needs no branch, and only affects sums that are never stored.
void fetch(Share* share, Source* from, uint id, uint depth) {
#pragma unroll
  for (uint i = 0; i < A_LOADS; ++i) {
    const uint cell = id + i * ITEMS;
    const uint row = min(cell / (DEPTH / 4), from->rows - 1);
    share->a[i] = load_a(from->a, row * from->k, cell % (DEPTH / 4) * 4, depth);
  }
#pragma unroll
  for (uint i = 0; i < B_LOADS; ++i) {
    const uint cell = id + i * ITEMS;
    const uint p = B_IS_EVEN ? cell / COL_QUADS : cell / COL_QUADS % DEPTH;
    const bool exists = depth == DEPTH || p < depth;  // The first test needs no code in the loop.
    share->b[i] = exists ? load_b(from->b, p * from->n, cell % COL_QUADS, from->cols) : 0;
  }
  from->a += depth;
  from->b += depth * from->n;
}

void stash(__local Tiles* tiles, const Share* share, uint id) {
#pragma unroll
  for (uint i = 0; i < A_LOADS; ++i) {
    const uint cell = id + i * ITEMS;
    const uint row = cell / (DEPTH / 4);
    const uint p = cell % (DEPTH / 4) * 4;
    ((__local float*)tiles->a[p + 0])[row] = share->a[i].x;
    ((__local float*)tiles->a[p + 1])[row] = share->a[i].y;
    ((__local float*)tiles->a[p + 2])[row] = share->a[i].z;
    ((__local float*)tiles->a[p + 3])[row] = share->a[i].w;
  }
#pragma unroll
  for (uint i = 0; i < B_LOADS; ++i) {
    const uint cell = id + i * ITEMS;
    if (B_IS_EVEN || cell < COL_QUADS * DEPTH) {
      tiles->b[cell / COL_QUADS][cell % COL_QUADS] = share->b[i];
    }
  }
}

// A work-item's quads lie a group's width apart, so that neighbours use neighbouring banks.
void read_factors(Factors* factors, __local const Tiles* tiles, uint p, uint x, uint y) {
#pragma unroll
  for (uint j = 0; j < ITEM_COLS / 4; ++j) vstore4(tiles->b[p][j * GROUP_COLS + x], j, factors->b);
#pragma unroll
  for (uint i = 0; i < ITEM_ROWS / 4; ++i) vstore4(tiles->a[p][i * GROUP_ROWS + y], i, factors->a);
}

// Every other row runs backwards. So each multiply-add shares a factor with the one before it, and
// the GPU has one register less to read.
void accumulate(float sums[ITEM_ROWS][ITEM_COLS], const Factors* factors) {
#pragma unroll
  for (uint i = 0; i < ITEM_ROWS; ++i) {
#pragma unroll
    for (uint step = 0; step < ITEM_COLS; ++step) {
      const uint j = i % 2 == 0 ? step : ITEM_COLS - 1 - step;
      sums[i][j] += factors->a[i] * factors->b[j];
    }
  }
}

// Dimension 2 cuts k into slices. Each slice has a matrix of its own in `c`.
__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply_tiles(
    __global const float* restrict a, __global const float* restrict b, __global float* restrict c,
    uint m, uint n, uint k, uint slice_depth) {
  __local Tiles tiles[2];
  // Two rows of work-items take turns, so that a pair of neighbours reads the same quads of B.
  const uint id = get_local_id(0);
  const uint x = id / 2 % GROUP_COLS;
  const uint y = id / (2 * GROUP_COLS) * 2 + id % 2;

  const size_t left = get_group_id(0) * TILE_COLS;
  const size_t top = get_group_id(1) * TILE_ROWS;
  const size_t first = get_group_id(2) * slice_depth;
  const uint depth = min(slice_depth, k - (uint)first);
  Source source = {a + top * k + first, b + first * n + left, n, k, m - top, n - left};

  // The odd steps of k come first, so that all tiles in the loop are whole.
  Share share;
  fetch(&share, &source, id, (depth - 1) % DEPTH + 1);
  stash(&tiles[0], &share, id);
  if (depth > DEPTH) fetch(&share, &source, id, DEPTH);
  barrier(CLK_LOCAL_MEM_FENCE);

  // The factors have two buffers as well, and are read a step ahead. So a tile's last step is
  // multiplied after the barrier, and hides the wait for the next tile's first factors.
  float sums[ITEM_ROWS][ITEM_COLS] = {{0}};
  Factors factors[2];
  read_factors(&factors[0], &tiles[0], 0, x, y);
  uint current = 0;
  for (uint to_come = (depth - 1) / DEPTH; to_come > 0; --to_come) {
#pragma unroll
    for (uint p = 0; p < DEPTH; ++p) {
      if (p == DEPTH - 1) {
        current ^= 1;
        stash(&tiles[current], &share, id);
        barrier(CLK_LOCAL_MEM_FENCE);
        // At the top of the loop, the compiler would put these loads off to save registers.
        if (to_come > 1) fetch(&share, &source, id, DEPTH);
      }
      read_factors(&factors[(p + 1) % 2], &tiles[current], (p + 1) % DEPTH, x, y);
      accumulate(sums, &factors[p % 2]);
    }
  }
#pragma unroll
  for (uint p = 0; p < DEPTH; ++p) {
    if (p < DEPTH - 1) read_factors(&factors[(p + 1) % 2], &tiles[current], p + 1, x, y);
    accumulate(sums, &factors[p % 2]);
  }

  c += (get_group_id(2) * m + top) * n + left;
#pragma unroll
  for (uint i = 0; i < ITEM_ROWS; ++i) {
    const uint row = 4 * (i / 4 * GROUP_ROWS + y) + i % 4;
#pragma unroll
    for (uint j = 0; j < ITEM_COLS / 4; ++j) {
      if (row < source.rows) store_c(c + row * n, j * GROUP_COLS + x, source.cols, &sums[i][4 * j]);
    }
  }
}

__kernel void add_slices(__global const float* slices, __global float* c, uint cells, uint count) {
  const size_t cell = get_global_id(0);
  if (cell >= cells) return;
  float sum = 0;
#pragma unroll 8
  for (size_t slice = 0; slice < count; ++slice) sum += slices[slice * cells + cell];
  c[cell] = sum;
}

#else
// The CPU's kernel. A group is one work-item, and makes a block of C. It multiplies strips of A,
// which are STRIP_ROWS high, with panels of B, which are 16 wide.

#define STRIP_ROWS 6  // The sums fill 12 of the 16 vector registers of AVX2.

// Where part number `i` begins, if `count` is cut into `parts` as evenly as whole units allow.
size_t start_of(size_t i, size_t parts, size_t count, size_t unit) {
  const size_t units = (count + unit - 1) / unit;
  return min(i * units / parts * unit, count);
}

// The matrix has `count` more columns from here on, so the last panel may be narrower than 16.
void pack(__local float16* to, __global const float* from, size_t count) {
  if (count >= 16) {
    *to = vload16(0, from);
  } else {
    for (uint i = 0; i < 16; ++i) ((__local float*)to)[i] = i < count ? from[i] : 0;
  }
}

void store_or_add(__global float* to, float16 sums, size_t count, bool adds) {
  if (count >= 16) {
    vstore16(adds ? sums + vload16(0, to) : sums, 0, to);
  } else {
    float each[16];
    vstore16(sums, 0, each);
    for (uint i = 0; i < count; ++i) to[i] = adds ? each[i] + to[i] : each[i];
  }
}

// A strip of `rows` rows times a panel. Missing rows repeat the last one, and are not stored.
void multiply_strip(__global const float* a, __local const float16* panel, __global float* c,
                    size_t n, size_t k, size_t rows, size_t cols, size_t depth, bool adds) {
  float16 sums[STRIP_ROWS] = {0};
#pragma unroll 4
  for (size_t p = 0; p < depth; ++p) {
#pragma unroll
    for (size_t i = 0; i < STRIP_ROWS; ++i) sums[i] += a[min(i, rows - 1) * k + p] * panel[p];
  }
#pragma unroll
  for (size_t i = 0; i < STRIP_ROWS; ++i) {
    if (i < rows) store_or_add(c + i * n, sums[i], cols, adds);
  }
}

__kernel void multiply_blocks(__global const float* a, __global const float* b, __global float* c,
                              uint m, uint n, uint k, uint panel_depth, __local float16* panels) {
  const size_t left = start_of(get_global_id(0), get_global_size(0), n, 16);
  const size_t right = start_of(get_global_id(0) + 1, get_global_size(0), n, 16);
  const size_t top = start_of(get_global_id(1), get_global_size(1), m, STRIP_ROWS);
  const size_t bottom = start_of(get_global_id(1) + 1, get_global_size(1), m, STRIP_ROWS);
  // A spare row keeps the panels from competing for the same places in the cache.
  const size_t pitch = panel_depth + 1;

  for (size_t first = 0; first < k; first += panel_depth) {
    const size_t depth = min((size_t)panel_depth, k - first);
    for (size_t p = 0; p < depth; ++p) {
      for (size_t col = left; col < right; col += 16) {
        pack(panels + (col - left) / 16 * pitch + p, b + (first + p) * n + col, n - col);
      }
    }
    for (size_t row = top; row < bottom; row += STRIP_ROWS) {
      for (size_t col = left; col < right; col += 16) {
        multiply_strip(a + row * k + first, panels + (col - left) / 16 * pitch, c + row * n + col,
                       n, k, m - row, n - col, depth, first > 0);
      }
    }
  }
}
#endif
