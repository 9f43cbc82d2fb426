// Reads answers as people type them.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "base/text.hpp"
#include "quiz/draft.hpp"

namespace cltutor::quiz {
namespace {

using Result = Marked::Result;
constexpr std::size_t nowhere = std::string::npos;

Marked unreadable(std::string why) {
  return {Result::unreadable, std::move(why)};
}

/// In lower case and on one line, without comments and without what surrounds an answer.
std::string bare_answer(std::string text) {
  // Windows PowerShell writes UTF-16.
  if (text.starts_with("\xFF\xFE")) text = replace_all(text.substr(2), {"\0", 1}, "");
  constexpr std::array<std::array<const char*, 2>, 6> plainer{{{"\uFEFF", ""},
                                                               {"\r", "\n"},
                                                               {"\t", " "},
                                                               {"\u00A0", " "},
                                                               {"\u202F", "_"},
                                                               {"\u2212", "-"}}};
  for (const auto& [fancy, plain] : plainer) text = replace_all(text, fancy, plain);
  std::string answer;
  for (const std::string& line : lines_of(text)) {
    if (!trim(line).starts_with('#')) answer += lower_case(line) + ' ';
  }
  for (const std::string_view lead : {"answer:", "="}) {
    answer = trim(answer);
    if (answer.starts_with(lead)) answer.erase(0, lead.size());
  }
  answer = trim(answer);
  if (answer.size() > 1 && answer.ends_with('.')) answer.pop_back();
  return answer;
}

Marked mark_letters(const Question& question, std::string answer) {
  const char last = letter_of(question.options.size() - 1);
  if (answer == "none" || answer == "none of these") answer = last;
  for (const char* const separator : {",", ";", "(", ")", "+", "&"})
    answer = replace_all(answer, separator, " ");
  std::string named;
  for (const std::string& word : split(answer, ' ')) {
    if (word == "and") continue;
    // Letters may run together, but only in order: "bad" is a word.
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (word[i] < 'a' || word[i] > last || (i > 0 && word[i] <= word[i - 1]))
        return unreadable(std::string("write only letters from a to ") + last + ", with commas");
    }
    named += word;
  }
  std::vector<std::string> letters;
  for (char letter = 'a'; letter <= last; ++letter) {
    if (named.find(letter) != nowhere) letters.emplace_back(1, letter);
  }
  if (letters.empty()) return unreadable("it names no option");
  const std::string read = join(letters, ", ");
  return {read == question.key ? Result::right : Result::wrong, "read as " + read};
}

/// Whether these are digits in groups of three, as in 1,048,576.
bool is_grouped(const std::string& digits, char separator) {
  const std::vector<std::string> groups = split(digits, separator);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::string& group = groups[i];
    const bool fits =
        i == 0 ? !group.empty() && group.size() <= 3 && group[0] != '0' : group.size() == 3;
    if (!fits || group.find_first_not_of("0123456789") != nowhere) return false;
  }
  return groups.size() > 1;
}

/// Nothing if the digits and their separators are no number.
std::optional<double> value_of(std::string digits) {
  const std::size_t last = digits.find_last_of(".,");
  // The last point or comma starts the fraction, unless all the digits are in groups.
  const bool has_fraction = last != nowhere && !is_grouped(digits, ',') &&
                            !(is_grouped(digits, '.') && digits.find('.') != last);
  const std::string fraction = has_fraction ? digits.substr(last + 1) : "";
  const char point = has_fraction ? digits[last] : ' ';
  if (has_fraction) digits.resize(last);
  for (const char separator : {',', '.', '_', '\''}) {
    if (separator != point && is_grouped(digits, separator)) std::erase(digits, separator);
  }
  digits += fraction;
  if (digits.empty() || digits.size() > 30 || digits.find_first_not_of("0123456789") != nowhere ||
      (has_fraction && fraction.empty()))
    return std::nullopt;
  return std::strtod(digits.c_str(), nullptr) / std::pow(10.0, fraction.size());
}

/// How many of the question's unit one of the written unit is. 0 if it is not a unit of that.
double worth_of(const std::string& written, const std::string& asked) {
  const std::string unit = lower_case(asked);
  if (written.empty() || written == unit || written + 's' == unit || written + "es" == unit)
    return 1;
  if (unit == "%") return written == "percent" || written == "per cent" ? 1 : 0;
  if (unit != "bytes") return 0;
  return written == "b" ? 1 : written == "kib" ? 1024 : written == "mib" ? 1024 * 1024 : 0;
}

Marked mark_number(const Question& question, std::string answer) {
  const double sign = answer.starts_with('-') ? -1 : 1;
  if (answer.starts_with('-') || answer.starts_with('+')) answer.erase(0, 1);
  std::string digits = answer.substr(0, answer.find_first_not_of("0123456789.,_'"));
  const std::string unit = trim(answer.substr(digits.size()));
  if (digits.ends_with('_')) digits.pop_back();  // A narrow blank before the unit.
  if (digits.empty()) return unreadable("it does not start with a number");
  if (unit.find_first_of("0123456789") != nowhere)
    return unreadable("it has several numbers; write one, with no blank and no arithmetic in it");

  const double worth = worth_of(unit, question.unit);
  if (question.unit == "bytes" && (unit == "kb" || unit == "mb" || unit == "k"))
    return unreadable("that unit may count in 1000s or in 1024s; write the number of bytes");
  if (worth == 0) {
    return unreadable("write nothing after the number" +
                      (question.unit.empty() ? "" : " but its unit, " + question.unit));
  }
  // Where a whole number is asked for, 1,024 is plain and 1.024 is not. Otherwise, the reverse.
  const char doubtful = question.decimals == 0 && worth == 1 ? '.' : ',';
  if (is_grouped(digits, doubtful) && digits.find(doubtful) == digits.rfind(doubtful)) {
    return unreadable(digits + " may have decimals or thousands; write it as " +
                      replace_all(digits, {&doubtful, 1}, "") + ", or with fewer decimals");
  }
  const std::optional<double> value = value_of(digits);
  if (!value) return unreadable("its points and commas do not make one number");

  const double number = sign * *value * worth;
  const double key = std::strtod(question.key.c_str(), nullptr);
  const bool is_right = std::abs(number - key) <= question.tolerance() + 1e-9;
  return {is_right ? Result::right : Result::wrong, fmt::format("read as {}", number)};
}

}  // namespace

Marked mark(const Question& question, std::string_view answer) {
  const std::string bare = bare_answer(std::string(answer));
  if (bare.empty()) return {Result::blank, "there is no answer"};
  return question.options.empty() ? mark_number(question, bare) : mark_letters(question, bare);
}

}  // namespace cltutor::quiz
