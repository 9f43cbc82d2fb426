// Your kernels, with names and arguments of your choice. OpenCL C already has functions called
// `mix`, `shuffle` and `step`.
// BEGIN YOUR CODE
__kernel void mix_step(__global const ${type}* before, __global ${type}* after, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;

  const int partner = ${partner.code};
  const ${type} own = before[i];
  const ${type} other = ${border.code};
  after[i] = ${mix.code};
}

__kernel void shuffle_step(__global const ${type}* before, __global ${type}* after, int n,
                           __global const ${type}* key) {
  const int i = get_global_id(0);
  if (i >= n) return;

  const int from = ${shuffle.code};
  after[i] = ${key.code};
}
// END YOUR CODE
