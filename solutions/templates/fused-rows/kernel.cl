#define GROUP 64
#define MAX_COLS 2048

// For your constants and functions.
// BEGIN YOUR CODE
enum Operation { SUM, SMALLEST, LARGEST };

float combine(float a, float b, enum Operation operation) {
  return operation == SUM ? a + b : operation == SMALLEST ? fmin(a, b) : fmax(a, b);
}

// Gives every work-item the combination of `own` over its group. All of them must call it.
float group_reduce(float own, enum Operation operation, __local float* scratch) {
  const uint id = get_local_id(0);
  scratch[id] = own;
  for (uint left = GROUP / 2; left > 0; left /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < left) scratch[id] = combine(scratch[id], scratch[id + left], operation);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const float result = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);  // The next call will overwrite that cell.
  return result;
}

float value_at(__global const float* x, size_t row, uint col, uint rows, uint cols) {
  const float input = x[${layout.index}];
  return ${value.code};
}

bool is_kept(uint row, uint col, uint cols) {
  return ${mask.code};
}

float activate(float z) {
  return ${activation.code};
}
// END YOUR CODE

// A group of GROUP work-items takes one row.
__kernel void normalise_rows(__global const float* x, __global float* out, uint rows, uint cols) {
  // BEGIN YOUR CODE
  __local float values[MAX_COLS];  // A work-item reads only the cells that it has written.
  __local float scratch[GROUP];
  const size_t row = get_group_id(0);
  const uint id = get_local_id(0);

  float kept = 0.0f;
  float own = ${centre.start};
  for (uint col = id; col < cols; col += GROUP) {
    const float v = value_at(x, row, col, rows, cols);
    values[col] = v;
    if (!is_kept(row, col, cols)) continue;
    kept += 1.0f;
    ${centre.step}
  }
  const float count = group_reduce(kept, SUM, scratch);
  const float centre = ${centre.result};

  own = 0.0f;
  for (uint col = id; col < cols; col += GROUP) {
    if (!is_kept(row, col, cols)) continue;
    const float offset = values[col] - centre;
    ${spread.step}
  }
  const float spread = ${spread.result};

  for (uint col = id; col < cols; col += GROUP) {
    const float v = values[col];
    const float z = (v - centre) / (spread + 0.01f);
    out[row * cols + col] = is_kept(row, col, cols) ? activate(z) : ${fill.code};
  }
  // END YOUR CODE
}
