#pragma once

namespace cltutor::probe {

/// Builds kernels, each in a copy of this process, until nobody has asked for a while.
int stay_resident();

}  // namespace cltutor::probe
