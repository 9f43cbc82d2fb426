#pragma once

#include "render/json.hpp"
#include "workbench/http.hpp"
#include "workbench/setting.hpp"

/// What the workbench serves as it is: its own page, and the course's texts.
namespace cltutor::workbench {

/// The page, its scripts and styles, or "/files/" and the path of a text or picture in the course.
Reply static_file(const Setting& setting, const std::string& path);

/// The lessons and their exercises, with the student's progress and the playground's examples.
OrderedJson course_json(const Setting& setting);

}  // namespace cltutor::workbench
