#pragma once

#include "base/files.hpp"
#include "base/invocation.hpp"
#include "render/style.hpp"

namespace cltutor {

/// What showing a report depends on, beside the report.
struct View {
  Style style{};
  Invocation invocation = own_invocation();
  std::string source_options{};  ///< With which `run` and `check` take this submission and device.
  bool shows_points = true;      ///< In a class, the points that count are the instructor's.
  fs::path explanations{};       ///< The folder with a page for each code.
  fs::path workbench{};          ///< The one with the viewer.
};

}  // namespace cltutor
