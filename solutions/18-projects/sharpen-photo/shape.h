// For the host and the kernels alike.
#define RADIUS 4
#define GROUP_COLS 32
#define GROUP_ROWS 8
// BEGIN YOUR CODE
// A group sharpens a tile that is as wide as itself, and this high.
#define TILE_ROWS 32
// END YOUR CODE
