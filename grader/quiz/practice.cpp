#include "quiz/practice.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor::quiz {
namespace {

/// The folders of the lessons that the name could mean.
std::vector<std::string> lessons_like(const std::string& name) {
  const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
  const std::string number = (name.size() == 1 ? "0" : "") + name + '-';
  std::set<std::string> found;
  for (const Kind& kind : kinds()) {
    for (const std::string& lesson : kind.lessons) {
      if (is_number ? lesson.starts_with(number) : contains(lesson, name)) found.insert(lesson);
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

std::vector<const Kind*> kinds_for(const std::string& name) {
  std::vector<const Kind*> chosen;
  if (name.empty()) {
    for (const Kind& kind : kinds()) chosen.push_back(&kind);
    return chosen;
  }
  std::string plain = replace_all(lower_case(trim(name)), " ", "-");
  if (plain.starts_with("quiz-")) return {&kind_named(plain)};
  // As a shell completes a folder.
  if (plain.ends_with('/')) plain.pop_back();
  const std::vector<std::string> lessons = lessons_like(plain.substr(plain.rfind('/') + 1));
  if (lessons.empty())
    throw Error("no lesson with questions is called `{}`; `cltutor quiz --list` has them", name);
  if (lessons.size() > 1) throw Error("`{}` could mean {}; name one", name, join(lessons, " or "));

  for (const bool teaches : {true, false}) {
    for (const Kind& kind : kinds()) {
      for (std::size_t i = 0; i < kind.lessons.size(); ++i) {
        if (kind.lessons[i] == lessons.front() && (i == 0) == teaches) chosen.push_back(&kind);
      }
    }
  }
  return chosen;
}

std::vector<Order> practice_orders(const std::string& name, std::uint64_t seed, std::size_t count) {
  const std::vector<const Kind*> chosen = kinds_for(name);
  if (count == 0) count = chosen.size() == 1 ? 3 : chosen.size();
  // A kind that serves two lessons asks another question in each.
  std::string ids;
  for (const Kind* const kind : chosen) ids += kind->id;
  std::vector<Order> orders;
  for (std::size_t i = 0; i < count; ++i)
    orders.push_back({chosen[(seed + i) % chosen.size()]->id, keyed_hash({seed, i}, ids)});
  return orders;
}

std::string key_with_unit(const Question& question) {
  if (question.unit.empty() || question.key == "1") return question.key;
  return question.key + (question.unit == "%" ? "" : " ") + question.unit;
}

std::string for_terminal(const std::string& markdown, const Style& style) {
  std::string shown;
  bool is_code = false;
  for (const std::string& line : lines_of(markdown)) {
    if (line.starts_with("```")) {
      is_code = !is_code;
    } else if (line.empty() || is_code) {
      shown += (line.empty() ? "" : "    ") + line + '\n';
    } else if (line.starts_with("- ")) {
      shown += "- " + style.wrap(line.substr(2), 2).substr(2);
    } else {
      shown += style.wrap(line, 0);
    }
  }
  return shown;
}

std::string folded_markdown(std::span<const Question> questions) {
  std::string page;
  for (const Question& question : questions) {
    page += (page.empty() ? "### " : "\n### ") + question.title + "\n\n" + question.text +
            "\n\n<details><summary>Answer</summary>\n\n**" + key_with_unit(question) + "**\n\n" +
            question.worked + "\n\n</details>\n";
  }
  return page;
}

}  // namespace cltutor::quiz
