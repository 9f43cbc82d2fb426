// BEGIN YOUR CODE
#define NEUTRAL ${operator.neutral}

int combine(int a, int b) {
  return ${operator.code};
}

// Combines the terms of a row's entries `from`, `from + stride` and so on, before `end`.
int combine_entries(__global const int* values, __global const uint* columns,
                    __global const int* x, uint row, uint from, uint end, uint stride) {
  int result = NEUTRAL;
  for (uint k = from; k < end; k += stride) {
    const uint col = ${numbering.code};
    const int value = values[k];
    const int other = x[col];
    if (${filter.code}) result = combine(result, ${term.code});
  }
  return result;
}

// A work-item for each row. Rows with more than `limit` entries are left to the other kernel.
__kernel void short_rows(__global const int* values, __global const uint* columns,
                         __global const uint* bounds, __global const int* x, __global int* y,
                         uint rows, uint limit) {
  const uint row = get_global_id(0);
  if (row >= rows) return;
  const uint first = ${bounds.first};
  const uint length = ${bounds.length};
  if (length > limit) return;

  const int entries = combine_entries(values, columns, x, row, first, first + length, 1);
  y[row] = combine(entries, ${own.code});
}

// A group for each row in `list`. Its size is a power of two, and `parts` has a cell for each
// work-item.
__kernel void long_rows(__global const int* values, __global const uint* columns,
                        __global const uint* bounds, __global const int* x, __global int* y,
                        uint rows, __global const uint* list, __local int* parts) {
  const uint id = get_local_id(0);
  const uint size = get_local_size(0);
  const uint row = list[get_group_id(0)];
  const uint first = ${bounds.first};
  const uint length = ${bounds.length};

  parts[id] = combine_entries(values, columns, x, row, first + id, first + length, size);
  for (uint left = size / 2; left > 0; left /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < left) parts[id] = combine(parts[id], parts[id + left]);
  }
  if (id == 0) y[row] = combine(parts[0], ${own.code});
}
// END YOUR CODE
