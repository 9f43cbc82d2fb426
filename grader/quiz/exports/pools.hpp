#pragma once

#include "quiz/papers.hpp"

namespace cltutor::quiz {

/// The different questions of one kind. A platform draws from them, so no student is named.
using Pool = std::vector<const Question*>;

/// In the order in which the kinds first come.
std::vector<Pool> pools_of(std::span<const Paper> papers);

/// Any bytes, as the text of an XML or HTML element or attribute.
std::string markup_text(std::string_view text);

/// Markdown as HTML, written as the text of an XML element.
std::string html_in_xml(const std::string& markdown);

/// The question for a form, which has its own boxes to tick.
std::string asked_in_form(const Question& question);

}  // namespace cltutor::quiz
