#include "shape.h"

// BEGIN YOUR CODE
#include "physics.cl"
#include "steps.cl"
// END YOUR CODE
