__kernel void scale(__global float* data, float factor, uint count) {
  const size_t i = get_global_id(0);
  if (i < count) data[i] *= factor;
}
