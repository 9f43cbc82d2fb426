#include "verdict/finding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cltutor {
namespace {

bool in_one_kernel(const Finding& one, const Finding& other) {
  return one.kernel() == other.kernel() &&
         (!one.launch || !other.launch || one.launch->program == other.launch->program);
}

/// Whether `cause` makes `effect` happen in a program that has no second mistake.
bool explains(const Finding& cause, const Finding& effect) {
  const auto is = [&](Code code) { return cause.code == code; };
  const auto is_beside = [&](Code code) { return is(code) && in_one_kernel(cause, effect); };
  switch (effect.code) {
    case Code::uninitialized_read:
      return facts_of(cause.code).kind == CodeKind::order || is(Code::api_error) ||
             is_beside(Code::barrier_divergence) || is_beside(Code::data_race);
    case Code::data_race:  // An index that leaves the array also meets others within it.
      return is_beside(Code::barrier_divergence) || is_beside(Code::deadlock) ||
             (is_beside(Code::out_of_bounds) && cause.buffer == effect.buffer &&
              cause.place.is_line_of(effect.place));
    case Code::undefined_operation:  // What a bad access gives may overflow.
      return is(Code::out_of_bounds) || is_beside(Code::data_race) || is(Code::uninitialized_read);
    case Code::crash:
      return is(Code::out_of_bounds) || cause.account.front().topic == "kernel.large_private";
    case Code::missing_wait:
      return is(Code::unordered_commands);
    default:
      return false;
  }
}

void merge_into(Finding& merged, const Finding& other) {
  constexpr std::size_t most = 6;
  for (const Remark& clue : other.clues) {
    const auto is_alike = [&](const Remark& each) {
      return each.topic == clue.topic && each.here.is_line_of(clue.here);
    };
    if (std::ranges::none_of(merged.clues, is_alike) && merged.clues.size() < most)
      merged.clues.push_back(clue);
  }
  if (merged.place.line == 0 && merged.place.kernel_line == 0) merged.place = other.place;
  const auto is_it = [&](const Place& place) { return place.is_line_of(other.place); };
  const bool is_named = is_it({}) || is_it(merged.place) || is_it(merged.account.front().there) ||
                        std::ranges::any_of(merged.also, is_it);
  if (!is_named && merged.also.size() < most) merged.also.push_back(other.place);
}

}  // namespace

Finding found(Code code, Remark statement, Remarks advice, Severity severity) {
  return {.code = code,
          .severity = severity,
          .place = statement.here,
          .account = {std::move(statement)},
          .advice = std::move(advice)};
}

Finding found(const Fault& fault, Severity severity) {
  Finding finding = found(fault.code, fault.statement, fault.advice, severity);
  finding.buffer = fault.buffer;
  return in_launch(std::move(finding), fault.launch);
}

Finding in_launch(Finding finding, const std::optional<Launch>& launch) {
  finding.launch = launch;
  if (launch) finding.device = launch->device;
  return finding;
}

std::string extent_of(const Launch& launch, const std::array<std::size_t, 3>& sizes) {
  return fmt::format(
      "{}", fmt::join(std::span(sizes).first(std::min<std::size_t>(launch.dimensions, 3)), " x "));
}

bool has_error(const Findings& findings) {
  return std::ranges::any_of(findings, &Finding::is_error);
}

bool has_error(const Findings& findings, std::initializer_list<Code> codes) {
  return std::ranges::any_of(findings, [&](const Finding& each) {
    return each.is_error() && std::ranges::count(codes, each.code) != 0;
  });
}

bool is_right_and_safe(const Findings& findings) {
  return std::ranges::all_of(
      findings, [](const Finding& each) { return !each.is_error() || is_about_speed(each.code); });
}

void append(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

void for_each_place(Finding& finding, const std::function<void(Place&)>& visit) {
  visit(finding.place);
  if (finding.launch) visit(finding.launch->place);
  for (Remarks* const remarks : {&finding.account, &finding.clues, &finding.advice}) {
    for (Remark& remark : *remarks) {
      visit(remark.here);
      visit(remark.there);
    }
  }
}

Place located(Place place, const LineTable& lines) {
  const std::vector<std::uint64_t> frames = std::exchange(place.frames, {});
  if (!place.file.empty()) return place;
  place.kernel_line = std::exchange(place.line, 0);
  for (const std::uint64_t frame : frames) {
    if (!lines.contains(frame)) continue;
    for (const Location& own : lines.at(frame)) {
      if (place.line == 0) std::tie(place.file, place.line) = std::tie(own.file, own.line);
      if (place.caller.line == 0 && (own.line != place.line || own.file != place.file))
        place.caller = own;
    }
  }
  return place;
}

Findings distil(Findings findings, const LineTable& lines, bool by_line) {
  for (Finding& each : findings)
    for_each_place(each, [&](Place& place) { place = located(place, lines); });
  std::ranges::stable_sort(findings, {}, [](const Finding& each) {
    return std::pair(each.severity, facts_of(each.code).rank);
  });

  Findings distilled;
  for (const Finding& each : findings) {
    const auto hides = [&](const Finding& other) {
      if (!other.is_error()) return false;
      return each.is_error() ? explains(other, each)
                             : other.code == each.code && (!by_line || in_one_kernel(other, each));
    };
    if (std::ranges::any_of(findings, hides)) continue;
    const bool is_by_line = by_line || each.code == Code::compiler_warning;
    const auto alike = std::ranges::find_if(distilled, [&](const Finding& other) {
      return other.code == each.code && other.severity == each.severity &&
             (!is_by_line || (in_one_kernel(other, each) && other.place.is_line_of(each.place)));
    });
    alike == distilled.end() ? distilled.push_back(each) : merge_into(*alike, each);
  }
  return distilled;
}

}  // namespace cltutor
