#pragma once

#include "execute/inspect.hpp"

namespace cltutor {

/// One launch of any kernel in the simulator, with no exercise and no host code.
class Playground {
 public:
  Playground(Kit kit, std::string source, Experiment experiment);

  ExperimentForm form;
  std::string printed;
  Inspection inspection;

  /// Launches it again, as `Check::footage` does.
  [[nodiscard]] Footage footage(const Sight& sight, std::size_t bytes,
                                std::optional<std::size_t> only_warp) const;

 private:
  [[nodiscard]] Outcome launch(const Lens& lens) const;

  Kit kit_;
  std::string source_;
  Experiment experiment_;
};

}  // namespace cltutor
