#pragma once

namespace cltutor::probe {

/// Hears one `Experiment`, answers with its `ExperimentForm`, and launches the kernel. Returns the
/// program's exit status.
int run_experiment();

}  // namespace cltutor::probe
