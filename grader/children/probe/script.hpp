#pragma once

#include <cltutor/driver.hpp>

namespace cltutor::probe {

/// Makes the OpenCL calls of a quiz's script. One that fails is skipped: the trace has its error.
void run_script(driver::Invocation& invocation);

}  // namespace cltutor::probe
