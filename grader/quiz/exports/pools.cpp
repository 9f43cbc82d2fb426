#include "quiz/exports/pools.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "render/page.hpp"

namespace cltutor::quiz {

std::vector<Pool> pools_of(std::span<const Paper> papers) {
  std::vector<Pool> pools;
  std::set<std::string_view> known;
  for (const Paper& paper : papers) {
    for (const Question& question : paper.questions) {
      if (!known.insert(question.text).second) continue;
      const auto pool = std::ranges::find_if(
          pools, [&](const Pool& each) { return each.front()->kind == question.kind; });
      (pool == pools.end() ? pools.emplace_back() : *pool).push_back(&question);
    }
  }
  return pools;
}

std::string markup_text(std::string_view text) {
  return escaped(valid_utf8(text));
}

std::string html_in_xml(const std::string& markdown) {
  return markup_text(html_from_markdown(markdown));
}

std::string asked_in_form(const Question& question) {
  return question.options.empty() ? question.text
                                  : question.stem + "\n\nChoose all options that are right.";
}

}  // namespace cltutor::quiz
