#include "base/messages/playground.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

constexpr auto fill_names =
    std::to_array<std::string_view>({"zeros", "ones", "ramp", "random", "empty", "="});

std::string plainly(std::string_view text) {
  return trim(replace_all(replace_all(lower_case(text), "×", "x"), "\u00a0", " "));
}

}  // namespace

std::vector<std::size_t> parse_extent(std::string_view text) {
  std::vector<std::size_t> extent;
  std::size_t count = 1;
  for (const std::string& part : split(replace_all(plainly(text), "*", "x"), 'x')) {
    const std::string digits = trim(part);
    const char* const end = digits.data() + digits.size();
    std::size_t size = 0;
    if (std::from_chars(digits.data(), end, size).ptr != end || size == 0)
      throw Error("`{}` is no size; write one such as 256 or 32 x 8", excerpt(trim(text), 1));
    if (size > max_experiment_elements || (count *= size) > max_experiment_elements)
      throw Error("`{}` is past the limit of {}", excerpt(trim(text), 1), max_experiment_elements);
    extent.push_back(size);
  }
  if (extent.empty() || extent.size() > 3) throw Error("a size has one, two or three numbers");
  return extent;
}

std::vector<double> parse_numbers(std::string_view text) {
  std::string words = plainly(text);
  std::ranges::replace_if(
      words, [](char each) { return each == ',' || each == ';' || each == '\t'; }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(words, ' ')) {
    if (word.empty()) continue;
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    const std::string_view rest = end;
    if (end == word.c_str() || (!rest.empty() && rest != "f" && rest != "u"))
      throw Error("`{}` is no number", excerpt(word, 1));
  }
  return numbers;
}

ArrayText parse_array(std::string_view text) {
  const std::string plain = plainly(text);
  const std::size_t end = std::min(plain.find_first_not_of("0123456789x* \t"), plain.size());
  ArrayText array{.extent = parse_extent(end == 0 ? plain : plain.substr(0, end))};
  const std::string rest = plain.substr(end);
  if (rest.empty()) return array;
  const auto* const name = std::ranges::find_if(
      fill_names, [&](std::string_view each) { return rest.starts_with(each); });
  if (name == fill_names.end()) {
    throw Error("after the size comes zeros, ones, ramp, random, empty, or = and numbers; not `{}`",
                excerpt(rest, 1));
  }
  using enum ArrayText::Fill;
  array.fill = static_cast<ArrayText::Fill>(name - fill_names.begin());
  array.numbers = parse_numbers(rest.substr(name->size()));
  if (array.fill == list && array.numbers.empty()) throw Error("numbers must follow the =");
  if (array.fill != list &&
      array.numbers.size() > (array.fill == ramp || array.fill == random ? 1U : 0U))
    throw Error("there are too many numbers after `{}`", *name);
  return array;
}

std::size_t ArrayText::count() const {
  std::size_t product = 1;
  for (const std::size_t size : extent) product *= size;
  return product;
}

double ArrayText::at(std::size_t index, bool is_real, std::size_t salt) const {
  if (fill == Fill::list) return numbers[index % numbers.size()];
  if (fill == Fill::ramp) return static_cast<double>(index) * (numbers.empty() ? 1 : numbers[0]);
  if (fill != Fill::random) return fill == Fill::ones ? 1 : 0;
  const double share = static_cast<double>(keyed_hash({salt, index}, "") >> 11) * 0x1p-53;
  const double value = share * (!numbers.empty() ? numbers[0] : is_real ? 1 : 100);
  return is_real ? value : std::floor(value);
}

}  // namespace cltutor
