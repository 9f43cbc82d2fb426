// Exam papers to print.
#include <fmt/format.h>

#include "base/text.hpp"
#include "quiz/exports/pools.hpp"
#include "render/page.hpp"

namespace cltutor::quiz {
namespace {

constexpr std::string_view paper_style = R"css(
body { max-width: 46rem; margin: auto; padding: 1rem; font: 11pt/1.4 Georgia, serif;
  color: var(--ink); background: var(--page); }
h1 { font-size: 16pt; margin-bottom: 0; }
h2 { font-size: 12pt; }
pre { padding-left: 1em; border-left: 2px solid var(--grid); white-space: pre-wrap; }
code { font-size: 9.5pt; }
article + article { break-before: page; }
section { break-inside: avoid; }
.blank { margin: 4em 0 2em; width: 20em; max-width: 100%; border-bottom: 1px solid; }
.key { padding: 0 1em; border: 1px solid var(--dim); }
@media print { body { padding: 0; color: #000; background: #fff; } }
)css";

std::string question_on_paper(const Question& question, std::size_t number, bool with_key) {
  const std::string answer =
      with_key ? fmt::format("<div class='key'>\n<p><b>Key: {}</b> {}</p>\n{}</div>",
                             markup_text(question.key), markup_text(question.unit),
                             html_from_markdown(question.worked))
               : "<p class='blank'>Answer:</p>";
  return fmt::format("<section>\n<h2>{}. {}</h2>\n{}{}\n</section>\n", number,
                     markup_text(question.title), html_from_markdown(question.text), answer);
}

}  // namespace

std::string exam_papers(const std::string& title, std::span<const Paper> papers, bool with_keys) {
  const std::string heading = valid_utf8(title) + (with_keys ? ", with keys" : "");
  std::string body;
  for (const Paper& paper : papers) {
    const std::string who = paper.name.empty() || paper.name == paper.student
                                ? paper.student
                                : fmt::format("{} ({})", paper.name, paper.student);
    body +=
        fmt::format("<article>\n<h1>{}</h1>\n<p>{}</p>\n", markup_text(heading), markup_text(who));
    for (std::size_t i = 0; i < paper.questions.size(); ++i)
      body += question_on_paper(paper.questions[i], i + 1, with_keys);
    body += "</article>\n";
  }
  return html_page(heading, body, paper_style);
}

}  // namespace cltutor::quiz
