// For the host and the kernels alike.
#define RADIUS 4
#define GROUP_COLS 32
#define GROUP_ROWS 8
// BEGIN YOUR CODE
// END YOUR CODE
