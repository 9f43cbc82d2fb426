// For the host and the kernels alike.
// BEGIN YOUR CODE
#define GROUP_SIDE 16
// END YOUR CODE
