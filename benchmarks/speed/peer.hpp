#pragma once

// A peer is a library behind the function of an exercise, so that both get the same inputs and
// the same checks. One that does not use OpenCL has to time itself.

namespace cltutor {
struct Lab;
}

/// Adds to the time of the call that is being measured.
void count_seconds(double seconds);
