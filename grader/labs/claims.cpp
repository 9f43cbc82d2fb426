#include "labs/claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lab/names.hpp"
#include "base/statistics.hpp"
#include "labs/growth.hpp"

namespace cltutor::labs {
namespace {

// What the claims' words are taken to mean. docs/labs.md lists these too.
constexpr double same_within = 1.5;
constexpr double almost_nothing = 0.1;  ///< Of the time to read the largest buffer.
constexpr double clearly_more = 1.25;
constexpr double slightly_more = 1.1;

using Names = std::vector<const char*>;
const Names study_flags{names::no_flag, names::alloc_host, names::use_host};
const Names host_flags{names::alloc_host, names::use_host};
const Names copies{names::write, names::read};
const Names mappings{names::map, names::unmap};
const Names operations{names::write, names::read, names::map, names::unmap};

/// What the figures show, whether or not this is the device that the claim is about.
struct Seen {
  bool agrees = false;
  std::string figures;
};

bool is_discrete(const Result& result) {
  return result.device.device_class == DeviceClass::discrete;
}

/// The functions below may rely on these series being there.
bool is_complete(const Result& result) {
  Names charts = operations;
  charts.push_back(names::kernel);
  return std::ranges::all_of(charts, [&](const char* chart) {
    return std::ranges::all_of(study_flags, [&](const char* flag) {
      const Series* const series = result.find(chart, flag);
      return series != nullptr && growth_of(*series);
    });
  });
}

const Point& largest(const Result& result, const char* chart, const char* flag) {
  return result.find(chart, flag)->points.back();
}

std::string largest_size(const Result& result) {
  return quantity(largest(result, names::read, names::no_flag).x, Unit::bytes);
}

Seen grows(const Result& result, const Names& charts, const Names& flags,
           bool (Growth::*as_claimed)() const) {
  bool agrees = true;
  std::vector<double> slopes;
  for (const char* const chart : charts) {
    for (const char* const flag : flags) {
      const Growth growth = growth_of(*result.find(chart, flag)).value();
      agrees = agrees && (growth.*as_claimed)();
      slopes.push_back(growth.slope);
    }
  }
  return {agrees, fmt::format("log-log slopes of {:.2f} to {:.2f}", std::ranges::min(slopes),
                              std::ranges::max(slopes))};
}

/// The median over all operations and sizes.
double scatter(const Result& result, const Names& flags) {
  std::vector<double> all;
  for (const char* const chart : operations) {
    for (const char* const flag : flags) {
      for (const Point& point : result.find(chart, flag)->points) all.push_back(point.scatter());
    }
  }
  return median(all);
}

Seen scatters_more(double more, double less, double factor) {
  return {more > factor * less, fmt::format("{:.1f}% against {:.1f}%", 100 * more, 100 * less)};
}

Seen copies_are_linear(const Result& result) {
  const Seen linear = grows(result, copies, study_flags, &Growth::is_linear);
  return {linear.agrees,
          fmt::format("From 1 MiB to {}, write and read have {} (1 is linear; the edge of a cache "
                      "adds to it).",
                      largest_size(result), linear.figures)};
}

Seen maps_cost_like_copies(const Result& result) {
  const Seen linear = grows(result, mappings, study_flags, &Growth::is_linear);
  std::vector<double> shares;
  for (const char* const flag : study_flags) {
    const auto seconds = [&](const char* chart) { return largest(result, chart, flag).median(); };
    shares.push_back(seconds(names::map) / seconds(names::read));
    shares.push_back(seconds(names::unmap) / seconds(names::write));
  }
  const auto [low, high] = std::ranges::minmax(shares);
  return {linear.agrees && low >= 1 / same_within && high <= same_within,
          fmt::format("Map and unmap have {}, and at {} take {:.1f}% to {:.1f}% of the time of "
                      "read and write.",
                      linear.figures, largest_size(result), 100 * low, 100 * high)};
}

Seen host_maps_are_free(const Result& result) {
  const Seen flat = grows(result, mappings, host_flags, &Growth::is_flat);
  const Seen linear = grows(result, mappings, {names::no_flag}, &Growth::is_linear);
  double slowest = 0;
  for (const char* const chart : mappings) {
    for (const char* const flag : host_flags) {
      for (const Point& point : result.find(chart, flag)->points) {
        slowest = std::max(slowest, point.median());
      }
    }
  }
  const double copy = largest(result, names::read, names::no_flag).median();
  return {flat.agrees && linear.agrees && slowest <= almost_nothing * copy,
          fmt::format("In host memory, map and unmap take at most {} (reading {} takes {}) and "
                      "have {}. With no flag they have {}.",
                      quantity(slowest, Unit::seconds), largest_size(result),
                      quantity(copy, Unit::seconds), flat.figures, linear.figures)};
}

Statement verdict_on(const Seen& seen) {
  return {.text = seen.figures,
          .verdict = seen.agrees ? ClaimVerdict::holds : ClaimVerdict::does_not_hold};
}

Statement only_on(DeviceClass needed, const Result& result, const Seen& seen) {
  if (result.device.device_class == needed) return verdict_on(seen);
  const char* const kind =
      needed == DeviceClass::discrete ? "a discrete GPU" : "a GPU that shares memory";
  return {.text = fmt::format("This is not {}. Seen here: {}", kind, seen.figures),
          .verdict = ClaimVerdict::not_testable};
}

Statement judge_own_memory(const Result& result) {
  const auto seconds = [&](const char* flag) {
    return largest(result, names::kernel, flag).median();
  };
  const auto shown = [&](const char* flag) { return quantity(seconds(flag), Unit::seconds); };
  // A driver may move either kind onto the card, so one that stays behind is enough.
  const double slower = std::max(seconds(names::alloc_host), seconds(names::use_host));
  const Seen seen{
      slower > clearly_more * seconds(names::no_flag),
      fmt::format("At {} the kernel takes {} with no flag, {} with ALLOC_HOST_PTR and {} with "
                  "USE_HOST_PTR.",
                  largest_size(result), shown(names::no_flag), shown(names::alloc_host),
                  shown(names::use_host))};
  if (seen.agrees || !is_discrete(result)) return only_on(DeviceClass::discrete, result, seen);
  // No bus is as fast as a card's own memory.
  return {.text = seen.figures + " So the driver has moved all three onto the card.",
          .verdict = ClaimVerdict::not_testable};
}

/// A result for the other kind of memory. The study's was a GPU, so a CPU is the second choice.
const Result* counterpart(const Result& result, std::span<const Result> recorded) {
  const Result* best = nullptr;
  for (const Result& other : recorded) {
    if (is_discrete(other) == is_discrete(result) || !is_complete(other)) continue;
    if (best == nullptr || other.device.device_class > best->device.device_class) best = &other;
  }
  return best;
}

/// For a claim about both kinds of memory: one kind can refute it, but not confirm it.
Statement half_tested(const Result& result, const Seen& seen) {
  if (!seen.agrees) return verdict_on(seen);
  return {.text = fmt::format("There is no recorded result for {} memory. Seen here: {}",
                              is_discrete(result) ? "unified" : "discrete", seen.figures),
          .verdict = ClaimVerdict::not_testable};
}

Statement using_recorded(const Result& other, Seen seen) {
  seen.figures += fmt::format(" The figures for {} memory are from the recorded result of {}.",
                              is_discrete(other) ? "discrete" : "unified", other.device.name);
  return verdict_on(seen);
}

Statement judge_scatter_by_memory(const Result& result, const Result* other) {
  const auto host_against_card = [](const Result& card) {
    Seen seen =
        scatters_more(scatter(card, host_flags), scatter(card, {names::no_flag}), slightly_more);
    seen.figures = fmt::format("On the card, buffers in host memory vary by {} for the card's own.",
                               seen.figures);
    return seen;
  };
  if (other == nullptr) {
    if (is_discrete(result)) return half_tested(result, host_against_card(result));
    return half_tested(
        result, {true, fmt::format("Times vary by {:.1f}%.", 100 * scatter(result, study_flags))});
  }
  const Result& card = is_discrete(result) ? result : *other;
  const Result& shared = is_discrete(result) ? *other : result;
  const Seen across =
      scatters_more(scatter(shared, study_flags), scatter(card, study_flags), clearly_more);
  const Seen within = host_against_card(card);
  return using_recorded(*other, {across.agrees && within.agrees,
                                 fmt::format("Times on unified memory vary by {} on discrete. {}",
                                             across.figures, within.figures)});
}

Statement judge_scatter_by_flag(const Result& result, const Result* other) {
  const auto on = [](const Result& one) {
    Seen seen = scatters_more(scatter(one, {names::use_host}),
                              scatter(one, {names::no_flag, names::alloc_host}), clearly_more);
    seen.figures = fmt::format("On {} memory, USE_HOST_PTR varies by {} for the others.",
                               is_discrete(one) ? "discrete" : "unified", seen.figures);
    return seen;
  };
  const Seen here = on(result);
  if (other == nullptr) return half_tested(result, here);
  const Seen there = on(*other);
  return using_recorded(*other, {here.agrees && there.agrees, here.figures + ' ' + there.figures});
}

constexpr std::array claims{
    "Read and write grow linearly with size.",
    "On a discrete GPU, map and unmap take the same linear time as read and write.",
    "On a GPU that shares memory, map and unmap of an ALLOC_HOST_PTR or USE_HOST_PTR buffer cost "
    "almost nothing at any size, while for a device-allocated one they grow linearly.",
    "Times vary more on unified memory than on discrete, and on a discrete card slightly more "
    "for buffers in host memory.",
    "USE_HOST_PTR varies more on both.",
    "A kernel that uses a buffer heavily does better with it in the card's own memory."};

}  // namespace

std::vector<Statement> judge_claims(const Result& result, std::span<const Result> recorded) {
  std::vector<Statement> statements(
      claims.size(), {.text = "Too few sizes fit into this device: three from 1 MiB up are needed.",
                      .verdict = ClaimVerdict::not_testable});
  if (is_complete(result)) {
    const Result* const other = counterpart(result, recorded);
    statements = {verdict_on(copies_are_linear(result)),
                  only_on(DeviceClass::discrete, result, maps_cost_like_copies(result)),
                  only_on(DeviceClass::integrated, result, host_maps_are_free(result)),
                  judge_scatter_by_memory(result, other),
                  judge_scatter_by_flag(result, other),
                  judge_own_memory(result)};
  }
  for (std::size_t i = 0; i < claims.size(); ++i) {
    statements[i].claim = fmt::format("{}. {}", i + 1, claims.at(i));
  }
  return statements;
}

}  // namespace cltutor::labs
