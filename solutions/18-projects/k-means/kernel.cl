#include "shape.h"

// BEGIN YOUR CODE
#include "assign.cl"
#include "update.cl"
// END YOUR CODE
