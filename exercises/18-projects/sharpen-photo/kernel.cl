#include "shape.h"

// BEGIN YOUR CODE
#include "filter.cl"
#include "scale.cl"
// END YOUR CODE
