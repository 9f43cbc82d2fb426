#pragma once

#include <string>
#include <string_view>

#include "lab/comparison.hpp"

namespace cltutor::labs {

/// Safe in the text of an element and in a quoted attribute.
std::string escaped(std::string_view text);

/// One panel as an `<svg>`. Its colours come from the page's style sheet.
std::string svg_plot(const Comparison& comparison, const Panel& panel);

/// A piece of a series' line with its mark, for a legend.
std::string svg_key(const Comparison& comparison, const Series& series);

}  // namespace cltutor::labs
