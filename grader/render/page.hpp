#pragma once

#include <string>
#include <string_view>

namespace cltutor {

/// The colours of all pages and plots, light and dark.
extern const std::string_view palette;

/// A page that needs no other file, and can run no script but this. `body` is HTML; `title` is
/// text.
std::string html_page(std::string_view title, std::string_view body, std::string_view style_sheet,
                      std::string_view script = "");

/// Text as HTML, with what stands in backticks as code.
std::string html_prose(std::string_view text);

/// A page of the manual as HTML. Its links become plain text, since their targets do not go along.
std::string html_from_markdown(const std::string& text);

}  // namespace cltutor
