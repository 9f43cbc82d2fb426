#pragma once

#include "base/messages/call.hpp"

/// POCL compiles a kernel anew for each group size, and where a program leaves the size to it, it
/// picks another for nearly every input. So once a call has left every size to it, the inputs that
/// follow share one kernel for all sizes. POCL 3.1 does not go back on that within a process, so
/// `timing`, which needs the faster kernels, has its own.
namespace cltutor::tracer {

void note_group_size(bool is_given);

/// Between two calls, while none of the driver's threads reads the environment.
void choose_specialisation(Mode mode);

}  // namespace cltutor::tracer
