#pragma once

#include <string>

#include "render/style.hpp"
#include "verdict/report.hpp"

/// A project's cost, its prediction and its measured time. Both are empty for any other report.
namespace cltutor {

std::string format_score(const Report& report, const Style& style);
std::string html_score(const Report& report);

}  // namespace cltutor
