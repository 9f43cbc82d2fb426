// For your constants and functions.
// BEGIN YOUR CODE
#define NEUTRAL ${operator.neutral}

int combine(int a, int b) {
  return ${operator.code};
}

int term_of(int value, int col) {
  return ${term.code};
}
// END YOUR CODE

__kernel void running_values(__global const int* in, __global const int* starts, __global int* out,
                             int rows, int cols) {
  // BEGIN YOUR CODE
  // A sub-group takes a row at a time, however many sub-groups the device makes of a group.
  const int first_row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  const int sub_groups = get_num_groups(0) * get_num_sub_groups();
  for (int row = first_row; row < rows; row += sub_groups) {
    const size_t row_start = (size_t)row * cols;
    int carry = starts[row];
    for (int first = 0; first < cols; first += get_sub_group_size()) {
      const int walked = first + get_sub_group_local_id();
      const bool is_inside = walked < cols;
      const int col = ${direction.col};
      const int value = is_inside ? in[row_start + col] : 0;
      const bool takes_part = is_inside && ${filter.code};
      const int term = takes_part ? term_of(value, col) : NEUTRAL;

      const int running = combine(carry, sub_group_scan_${scan}_${operator}(term));
      carry = combine(carry, sub_group_reduce_${operator}(term));
      if (is_inside) out[row_start + ${place.col}] = ${result.code};
    }
  }
  // END YOUR CODE
}
