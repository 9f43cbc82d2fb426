#include "course/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace cltutor {
namespace {

struct Line {
  std::size_t number = 0;
  std::string text;
};

/// The lines outside gaps, markers included. Nothing if the markers do not pair up.
std::optional<std::vector<Line>> fixed_lines(const std::string& source) {
  std::vector<Line> lines;
  bool in_gap = false;
  std::size_t number = 0;
  for (const std::string& text : lines_of(source)) {
    const bool begins = trim(text) == gap_begins;
    const bool ends = trim(text) == gap_ends;
    if (in_gap ? begins : ends) return std::nullopt;
    ++number;
    if (!in_gap || ends) lines.push_back({number, text});
    if (begins || ends) in_gap = begins;
  }
  return in_gap ? std::nullopt : std::optional(lines);
}

}  // namespace

std::optional<std::string> difference_outside_gaps(const std::string& skeleton,
                                                   const std::string& solution) {
  const auto ours = fixed_lines(skeleton);
  const auto theirs = fixed_lines(solution);
  if (!ours || !theirs) return fmt::format("`{}` and `{}` do not pair up", gap_begins, gap_ends);
  const auto [mine, other] = std::ranges::mismatch(*ours, *theirs, {}, &Line::text, &Line::text);
  if (mine == ours->end() && other == theirs->end()) return std::nullopt;
  if (mine == ours->end()) return fmt::format("the solution goes on at its line {}", other->number);
  return fmt::format("line {} of the skeleton is outside a gap but not in the solution",
                     mine->number);
}

std::optional<std::string> with_empty_gaps(const std::string& solution) {
  const auto lines = fixed_lines(solution);
  if (!lines) return std::nullopt;
  std::string skeleton;
  for (const Line& line : *lines) {
    // With more on its line, a marker hides nothing.
    if (contains(line.text, "BEGIN YOUR CODE") != (trim(line.text) == gap_begins))
      return std::nullopt;
    skeleton += line.text + (trim(line.text) == gap_begins ? "\n\n" : "\n");
  }
  return skeleton;
}

std::optional<std::string> with_gaps_of(const std::string& source, const std::string& other) {
  // Fixed text and gaps take turns.
  const auto parts_of = [](const std::string& text) {
    std::vector<std::string> parts{""};
    for (const std::string& line : lines_of(text)) {
      if (trim(line) == gap_ends) parts.emplace_back();
      parts.back() += line + '\n';
      if (trim(line) == gap_begins) parts.emplace_back();
    }
    return parts;
  };
  std::vector<std::string> own = parts_of(source);
  const std::vector<std::string> theirs = parts_of(other);
  if (own.size() != theirs.size()) return std::nullopt;
  for (std::size_t gap = 1; gap < own.size(); gap += 2) own[gap] = theirs[gap];
  return join(own, "");
}

}  // namespace cltutor
