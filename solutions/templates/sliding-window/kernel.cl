// Your kernel, with a name and arguments of your choice.
// BEGIN YOUR CODE
#define SPACING ${spacing}

${type} sample_at(__global const ${type}* signal, int at, int n) {
  ${border.code}
}

// In each turn of the loop all work-items want the same tap, and constant memory broadcasts it.
__kernel void filter(__global const ${type}* signal, __constant ${type}* taps, __global ${type}* out,
                     int n, int tap_count) {
  const int i = get_global_id(0);
  if (i >= n) return;

  ${operator.start}
  for (int k = 0; k < tap_count; ++k) {
    const ${type} tap = taps[k];
    const ${type} sample = sample_at(signal, ${window.code}, n);
    const ${type} term = ${term.code};
    ${operator.step}
  }
  out[i] = ${finish.code};
}
// END YOUR CODE
