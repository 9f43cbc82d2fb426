// Your kernel, with a name and arguments of your choice.
// BEGIN YOUR CODE
${type}2 pair_at(__global const ${type}* a, __global const ${type}* b, uint i, uint n) {
  return (${type}2)(a[i], b[${partner.code}]);
}

bool is_kept(${type}2 pair) {
  return ${test.code};
}

${type} combine(${type} left, ${type} right) {
  return ${operator.code};
}

// Each group leaves one value and one tally. The local arrays have an element for each work-item.
__kernel void fold_groups(__global const ${type}* a, __global const ${type}* b, uint n,
                          __global ${type}* group_values, __global uint* group_tallies,
                          __local ${type}* values, __local uint* tallies) {
  // Stepping by the size of the whole range keeps neighbours on neighbouring elements.
  ${type} value = ${operator.start};
  uint tally = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const ${type}2 pair = pair_at(a, b, i, n);
    if (!is_kept(pair)) continue;
    const ${type} term = ${term.code};
    value = combine(value, ${operator.signed});
    tally ${tally.sign}= ${tally.code};
  }

  // In each round the lower half takes in the upper half. The group's size is a power of two.
  const uint id = get_local_id(0);
  values[id] = value;
  tallies[id] = tally;
  for (uint lower = get_local_size(0) / 2; lower > 0; lower /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < lower) {
      values[id] = combine(values[id], values[id + lower]);
      tallies[id] ${tally.sign}= tallies[id + lower];
    }
  }
  if (id == 0) {
    group_values[get_group_id(0)] = values[0];
    group_tallies[get_group_id(0)] = tallies[0];
  }
}
// END YOUR CODE
