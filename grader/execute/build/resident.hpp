#pragma once

#include "base/messages/call.hpp"
#include "execute/build/kit.hpp"

namespace cltutor {

/// Puts a kernel into POCL's cache, without the long start of its first build in a process. The
/// compiler that does it is started on demand, and stays for ten minutes after its last use.
/// Returns whether that worked. If not, the usual build will tell why.
bool build_with_resident(const Kit& kit, const Device& device, const Features& features,
                         const std::string& kernel);

}  // namespace cltutor
