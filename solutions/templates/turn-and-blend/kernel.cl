// Your kernel, with a name and arguments of your choice.
// BEGIN YOUR CODE
${type} blend(${type} p, ${type} q) {
  return ${blend.code};
}

// One work-item for each pixel of `out`. Dimension 0 runs along memory.
__kernel void turn_and_blend(__global const ${type}* a, __global const ${type}* b, __global ${type}* out,
                             uint rows, uint cols, uint pitch) {
  const size_t row = get_global_id(${layout.row_dimension});
  const size_t col = get_global_id(${layout.col_dimension});
  if (row >= rows || col >= cols) return;

  const size_t from_row = ${move.from_row};
  const size_t from_col = ${move.from_col};
  const ${type} p = a[${layout.from}];
  const ${type} q = b[${layout.index}];
  const bool is_blended = ${region.code};
  out[${layout.index}] = is_blended ? blend(p, q) : ${elsewhere.code};
}
// END YOUR CODE
