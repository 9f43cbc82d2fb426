#include "quiz/draft.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor::quiz {
namespace {

/// The name after the `$` at `at`.
std::string name_at(const std::string& text, std::size_t at) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at + 1);
  return text.substr(at + 1, end == std::string::npos ? end : end - at - 1);
}

void add_paragraph(std::string& text, const std::string& paragraph) {
  const bool goes_on_with_list =
      paragraph.starts_with("- ") && text.compare(text.rfind('\n') + 1, 2, "- ") == 0;
  text += (text.empty() ? "" : goes_on_with_list ? "\n" : "\n\n") + paragraph;
}

std::string how_to_answer(const Question& question) {
  if (!question.options.empty())
    return "Answer with the letters of all options that are right, with commas between them.";
  if (question.decimals == 0) return "Answer with one whole number.";
  return std::string("Answer with one number") + (question.unit == "%" ? ", in per cent" : "") +
         ", to " + counted(question.decimals, "decimal place") + '.';
}

}  // namespace

int Draft::roll(int low, int high) {
  // With a keyed hash, one question's values tell nothing of its seed.
  return low + static_cast<int>(keyed_hash({seed_, rolls_++}, kind_.id) % (high - low + 1));
}

Numbers Draft::several(int count, int low, int high) {
  Numbers values(high - low + 1);
  std::iota(values.begin(), values.end(), low);
  for (int i = 0; i < count; ++i) std::swap(values.at(i), values.at(roll(i, high - low)));
  values.resize(count);
  return values;
}

int Draft::let(const std::string& name, int value) {
  texts_[name] = std::to_string(value);
  return numbers_[name] = value;
}

std::string Draft::let(const std::string& name, std::string text) {
  numbers_.erase(name);
  return texts_[name] = std::move(text);
}

Numbers Draft::let(const std::string& name, Numbers values) {
  std::string text;
  for (const int value : values) text += (text.empty() ? "" : ", ") + std::to_string(value);
  let(name, text);
  return values;
}

std::string Draft::fill(const std::string& text) const {
  std::string filled = text;
  for (std::size_t at = 0; (at = filled.find('$', at)) != std::string::npos;) {
    const std::string name = name_at(filled, at);
    if (!texts_.contains(name)) throw Error("`{}` has no value named `{}`", kind_.id, name);
    filled.replace(at, name.size() + 1, texts_.at(name));
  }
  return filled;
}

Kernel Draft::kernel(const std::string& source) const {
  Kernel made{.source = trim(source)};
  std::string parameters;
  for (std::size_t at = 0; (at = made.source.find('$', at)) != std::string::npos;) {
    const std::string name = name_at(made.source, at);
    const bool is_number = numbers_.contains(name);
    const std::string parameter = "given_" + name + '_';
    made.source.replace(at, name.size() + 1, is_number ? parameter : texts_.at(name));
    if (!is_number || contains(parameters + ',', parameter + ',')) continue;
    parameters += ", int " + parameter;
    made.numbers.push_back(numbers_.at(name));
  }
  made.source.insert(made.source.find(") {", made.source.find("__kernel")), parameters);
  return made;
}

void Draft::ask(const std::string& text) {
  add_paragraph(question_.stem, fill(text));
}

void Draft::explain(const std::string& text) {
  add_paragraph(question_.worked, fill(text));
}

void Draft::show(const std::string& code, const std::string& language) {
  ask("```" + language + '\n' + trim(code) + "\n```");
}

Kernel Draft::show_kernel(const std::string& source) {
  show(source);
  return kernel(source);
}

Seen Draft::run(const Script& script, std::optional<Code> asked_about) {
  return bench_.run(script, asked_about);
}

Seen Draft::run(const Kernel& kernel, const Range& range, const std::vector<Numbers>& buffers,
                std::optional<Code> asked_about) {
  Script script;
  Numbers made;
  for (const Numbers& words : buffers) made.push_back(script.buffer(words));
  script.launch(kernel, range, made);
  for (const int each : made) script.read(each, buffers[each].size() * sizeof(int));
  return run(script, asked_about);
}

void Draft::require_agreement(double simulated, double reasoned) const {
  if (std::abs(simulated - reasoned) < 1e-6) return;
  throw Error(
      "`{}` has a bug, so no question was made: the simulator gives {}, and the worked answer {}. "
      "Please report it with this text:\n{}\n{}",
      kind_.id, simulated, reasoned, question_.stem, reasons_);
}

void Draft::answer(Both<double> number, const std::string& unit, int decimals) {
  require_agreement(number.simulated, number.reasoned);
  const double scale = std::pow(10.0, decimals);
  const double rounded = std::round(number.simulated * scale) / scale;
  if (decimals == 0) require_agreement(number.simulated, rounded);
  question_.key = let("key", fmt::format("{:.{}f}", rounded, decimals));
  question_.unit = unit;
  question_.decimals = decimals;
}

void Draft::option(const std::string& text, Both<bool> is_right, const std::string& why) {
  const std::string filled = fill(text);
  for (const std::string& known : question_.options) {
    if (known == filled) return;
  }
  const std::string letter(1, letter_of(question_.options.size()));
  question_.options.push_back(filled);
  add_paragraph(reasons_, "- " + letter + (is_right.reasoned ? ") Yes. " : ") No. ") + fill(why));
  require_agreement(is_right.simulated, is_right.reasoned);
  if (is_right.simulated) right_letters_.push_back(letter);
}

std::optional<Question> Draft::finish() {
  Question question = std::exchange(question_, {});
  const std::vector<std::string> right = std::exchange(right_letters_, {});
  const std::string reasons = std::exchange(reasons_, {});
  question.kind = kind_.id;
  question.title = kind_.title;
  question.text = question.stem;
  if (!question.options.empty()) {
    if (right.size() == question.options.size()) return std::nullopt;
    question.key =
        right.empty() ? std::string(1, letter_of(question.options.size())) : join(right, ", ");
    question.options.emplace_back("None of these.");
    question.worked += "\n\n" + reasons;
    question.text += '\n';
    for (std::size_t i = 0; i < question.options.size(); ++i)
      question.text += std::string("\n- ") + letter_of(i) + ") " + question.options[i];
  }
  add_paragraph(question.text, how_to_answer(question));
  return question;
}

Question write_question(const Kind& kind, std::uint64_t seed, Bench& bench) {
  Draft draft(kind, seed, bench);
  for (int attempt = 0; attempt < 100; ++attempt) {
    kind.write(draft);
    if (std::optional<Question> question = draft.finish()) return std::move(*question);
  }
  throw Error("`{}` makes no option that is wrong", kind.id);
}

Numbers distinct(Numbers values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

int sum_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0);
}

int most_of(const Numbers& values) {
  return *std::max_element(values.begin(), values.end());
}

}  // namespace cltutor::quiz
