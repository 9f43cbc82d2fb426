#pragma once

#include <string>
#include <string_view>

#include "render/viewer.hpp"

/// Reports as pages for people.
namespace cltutor {

/// One `<article>`, which needs `report_style`.
std::string html_article(const Report& report, const View& view);

extern const std::string_view report_style;

/// The article in a page of its own.
std::string to_html(const Report& report, const View& view);
/// The same with the viewer, for as many findings as the page has room for.
std::string to_html(const Report& report, const View& view, const Evidence& evidence,
                    const std::function<Footage(const Sight&)>& footage_of);

}  // namespace cltutor
