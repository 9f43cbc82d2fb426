#define TILE 16

// For your constants and functions.
// BEGIN YOUR CODE
#define RADIUS ${radius}
#define SIDE (TILE + 2 * RADIUS)

${type} element_at(__global const ${type}* in, int row, int col, int rows, int cols) {
  ${border.code}
  return in[${layout.index}];
}

bool is_neighbour(int dr, int dc) {
  return ${shape.code};
}
// END YOUR CODE

// It runs in groups of TILE x TILE. Dimension 0 runs along memory.
__kernel void stencil(__global const ${type}* in, __global ${type}* out, int rows, int cols) {
  // BEGIN YOUR CODE
  __local ${type} tile[SIDE][SIDE];
  const int first_row = (int)get_group_id(${layout.row_dimension}) * TILE - RADIUS;
  const int first_col = (int)get_group_id(${layout.col_dimension}) * TILE - RADIUS;
  for (int y = get_local_id(1); y < SIDE; y += TILE) {
    for (int x = get_local_id(0); x < SIDE; x += TILE) {
      tile[y][x] = element_at(in, first_row + ${layout.row}, first_col + ${layout.col}, rows, cols);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int x = get_local_id(0) + RADIUS;
  const int y = get_local_id(1) + RADIUS;
  ${term.centre}
  ${operator.start}
  for (int dr = -RADIUS; dr <= RADIUS; ++dr) {
    for (int dc = -RADIUS; dc <= RADIUS; ++dc) {
      if (!is_neighbour(dr, dc)) continue;
      const ${type} neighbour = ${layout.neighbour};
      const ${type} term = ${weight.code} * ${term.code};
      ${operator.step}
    }
  }
  const int row = first_row + ${layout.row};
  const int col = first_col + ${layout.col};
  if (row < rows && col < cols) out[${layout.index}] = ${operator.result};
  // END YOUR CODE
}
