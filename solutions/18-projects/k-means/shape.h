// For the host and the kernels alike.
#define DIMS 4
#define MAX_CENTRES 32
// A centre's totals are the sums of its points' coordinates, and then their count.
#define TOTALS (DIMS + 1)
#define GROUP 256
// BEGIN YOUR CODE
#define POINTS_PER_ITEM 8
// END YOUR CODE
