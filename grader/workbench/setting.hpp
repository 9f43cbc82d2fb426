#pragma once

#include "course/workspace.hpp"
#include "execute/check.hpp"
#include "render/view.hpp"

namespace cltutor::workbench {

/// What the workbench is started with.
struct Setting {
  const Course& course;
  Workspace workspace;
  const Builder& builder;
  View view;
  std::function<CheckOptions()>
      check_options;  ///< It may list the devices, so it is for the worker.
};

}  // namespace cltutor::workbench
