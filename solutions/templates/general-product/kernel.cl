// Your kernel, with a name and arguments of your choice.
// BEGIN YOUR CODE
#define GROUP 16             // A group has GROUP x GROUP work-items; `group` in host.cpp.
#define EACH 4               // A work-item has EACH x EACH outputs; `each` in host.cpp.
#define SIDE (GROUP * EACH)  // So a group has SIDE x SIDE outputs.
#define DEPTH 16             // The values of p that one tile holds.

${type} combine(${type} total, ${type} x, ${type} y) {
  return ${product.code};
}

${type} finish(${type} total, ${type} bias) {
  return ${finish.code};
}

// Dimension 0 runs along the memory of `c`. A work-item's rows and columns lie GROUP apart, so
// neighbours store neighbouring elements.
__kernel void multiply(__global const ${type}* a, __global const ${type}* b, __global const ${type}* bias,
                       __global ${type}* c, int m, int n, int k) {
  // The padding spreads a column of a tile over the banks.
  __local ${type} a_tile[DEPTH][SIDE + 2];
  __local ${type} b_tile[DEPTH][SIDE + 2];
  const int first_row = get_group_id(${c.row_dimension}) * SIDE;
  const int first_col = get_group_id(${c.col_dimension}) * SIDE;
  const int own_row = get_local_id(${c.row_dimension});
  const int own_col = get_local_id(${c.col_dimension});
  const int id = get_local_id(1) * GROUP + get_local_id(0);

  ${type} totals[EACH][EACH];
#pragma unroll
  for (int i = 0; i < EACH; ++i) {
#pragma unroll
    for (int j = 0; j < EACH; ++j) totals[i][j] = ${product.start};
  }

  for (int first_p = 0; first_p < k; first_p += DEPTH) {
    // Neighbours load neighbouring elements. What lies outside a matrix never reaches `c`.
    for (int at = id; at < DEPTH * SIDE; at += GROUP * GROUP) {
      const int row = first_row + ${a.line};
      const int p = first_p + ${a.step};
      a_tile[p - first_p][row - first_row] = row < m && p < k ? a[${a.says}] : 0;
    }
    for (int at = id; at < DEPTH * SIDE; at += GROUP * GROUP) {
      const int col = first_col + ${b.line};
      const int p = first_p + ${b.step};
      const int q = ${pairing.code};
      b_tile[p - first_p][col - first_col] = col < n && p < k ? b[${b.says}] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int steps = min(DEPTH, k - first_p);
    for (int s = 0; s < steps; ++s) {
      ${type} y[EACH];
#pragma unroll
      for (int j = 0; j < EACH; ++j) y[j] = b_tile[s][own_col + j * GROUP];
#pragma unroll
      for (int i = 0; i < EACH; ++i) {
        const ${type} x = a_tile[s][own_row + i * GROUP];
#pragma unroll
        for (int j = 0; j < EACH; ++j) totals[i][j] = combine(totals[i][j], x, y[j]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles are about to be replaced.
  }

#pragma unroll
  for (int i = 0; i < EACH; ++i) {
#pragma unroll
    for (int j = 0; j < EACH; ++j) {
      const int row = first_row + own_row + i * GROUP;
      const int col = first_col + own_col + j * GROUP;
      if (row < m && col < n) c[${c.says}] = finish(totals[i][j], bias[${bias.index}]);
    }
  }
}
// END YOUR CODE
