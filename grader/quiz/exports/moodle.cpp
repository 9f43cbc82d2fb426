// Moodle XML, as question/format/xml/format.php of Moodle reads it.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "quiz/exports/pools.hpp"

namespace cltutor::quiz {
namespace {

/// A slash would start another level.
std::string category_name(const std::string& name) {
  const std::string flat = trim(replace_all(one_line(name), "/", "-"));
  return markup_text(flat.empty() ? "cltutor" : flat);
}

std::string moodle_number(const Question& question) {
  // The slack keeps an answer at the very edge from failing by a rounding error.
  return fmt::format(
      "<answer fraction=\"100\"><text>{}</text><tolerance>{:g}</tolerance></answer>\n",
      markup_text(question.key), question.tolerance() * 1.001);
}

/// The right options share the mark, and a wrong one takes all of it away.
std::string moodle_options(const Question& question) {
  const auto right = static_cast<double>(std::ranges::count(question.key, ',') + 1);
  // The worked answer goes by letters, so the options keep their order.
  std::string xml =
      "<single>false</single>\n<shuffleanswers>false</shuffleanswers>\n"
      "<answernumbering>abc</answernumbering>\n";
  for (std::size_t i = 0; i < question.options.size(); ++i) {
    xml += fmt::format("<answer fraction=\"{:.7g}\" format=\"html\"><text>{}</text></answer>\n",
                       question.is_right_option(i) ? 100 / right : -100.0,
                       html_in_xml(question.options[i]));
  }
  return xml;
}

std::string moodle_question(const Question& question, std::size_t number) {
  const bool is_number = question.options.empty();
  return fmt::format(R"(<question type="{}">
<name><text>{} {}</text></name>
<questiontext format="html"><text>{}</text></questiontext>
<generalfeedback format="html"><text>{}</text></generalfeedback>
<defaultgrade>1</defaultgrade>
{}</question>
)",
                     is_number ? "numerical" : "multichoice", markup_text(question.title), number,
                     html_in_xml(asked_in_form(question)), html_in_xml(question.worked),
                     is_number ? moodle_number(question) : moodle_options(question));
}

}  // namespace

std::string moodle_xml(const std::string& title, std::span<const Paper> papers) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n";
  for (const Pool& pool : pools_of(papers)) {
    xml += fmt::format(
        "<question type=\"category\"><category><text>$course$/top/{}/{}</text></category>"
        "</question>\n",
        category_name(title), category_name(pool.front()->kind));
    for (std::size_t i = 0; i < pool.size(); ++i) xml += moodle_question(*pool[i], i + 1);
  }
  return xml + "</quiz>\n";
}

}  // namespace cltutor::quiz
