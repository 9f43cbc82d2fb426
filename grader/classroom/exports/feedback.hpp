#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "classroom/exports/sheets.hpp"
#include "classroom/grading/store.hpp"

/// Feedback on its way back to a platform.
namespace cltutor {

/// How a platform wants one student's feedback, or one group's.
struct Wrapping {
  enum class Form { page, zip, text };

  std::string name{};  ///< In the zip, without an extension.
  Form form = Form::page;
  std::string remark{};
};

/// Nothing for one whom the platform cannot be told of.
using Wrap = std::function<std::optional<Wrapping>(const Student&)>;

/// A file for each hand-in whose grades are final. A group's holds nothing that is about just one
/// member, since they all get it.
Exported feedback_zip(const Gradebook& book, const Store& store, const Wrap& wrap,
                      const std::string& platform);

/// The total, each grade, and the comments; no reports.
std::vector<std::string> summary_of(const Gradebook& book, const Student& student);

}  // namespace cltutor
