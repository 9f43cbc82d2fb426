// For the host and the kernels alike.
// BEGIN YOUR CODE
// A group holds a tile of TILE_ROWS x TILE_COLS cells, and a work-item a strip of one column.
#define TILE_COLS 64
#define GROUP_ROWS 4
#define STRIP 12
#define TILE_ROWS (GROUP_ROWS * STRIP)
// The most steps of one launch. So many rings at the edge of a tile go wrong, and are not stored.
#define RIM 4
// END YOUR CODE
