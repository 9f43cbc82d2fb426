__kernel void gather(__global const uint* p, __global const uint* q, __global uint* out, uint n) {
  // BEGIN YOUR CODE
  const uint i = get_global_id(0);
  if (i >= n) return;
  const uint j = ${partner.code};
  out[i] = p[j] ${gather.sign} q[i];
  // END YOUR CODE
}

__kernel void blend(__global const uint* p, __global uint* out, uint n) {
  // BEGIN YOUR CODE
  const uint i = get_global_id(0);
  if (i >= n) return;
  const uint centre = p[i];
  const uint left = i > 0 ? p[i - 1] : ${border.left};
  const uint right = i + 1 < n ? p[i + 1] : ${border.right};
  out[i] = ${blend.code};
  // END YOUR CODE
}

__kernel void join(__global const uint* p, __global const uint* q, __global uint* out, uint n,
                   uint key) {
  // BEGIN YOUR CODE
  const uint i = get_global_id(0);
  if (i < n) out[i] = ${join.code};
  // END YOUR CODE
}
