// Nothing to change here. The check puts a line that defines FACTOR in front of this text: once as
// a number, and once as a name that does not exist.
__kernel void scale(__global float* data) {
  data[get_global_id(0)] *= FACTOR;
}
