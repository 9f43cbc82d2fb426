// Your kernel, with a name and arguments of your choice.
// BEGIN YOUR CODE
// One work-item for each element of `out`. Dimension 0 runs along memory, in both arrays.
__kernel void make_digests(__global const ${type}* table, __global ${type}* out, int batches, int width,
                           int fields) {
  const int digest = get_global_id(${layout.digest_dimension});
  const int field = get_global_id(${layout.field_dimension});
  if (digest >= width || field >= fields) return;

  const int source = ${source.code};
  ${operator.start}
  for (int batch = 0; batch < batches; ++batch) {
    const int place = ${place.code};
    const int record = batch * width + place;
    const ${type} value = table[${layout.from}];
    const ${type} term = ${term.code};
    ${operator.step}
  }
  out[${layout.index}] = ${operator.result};
}
// END YOUR CODE
