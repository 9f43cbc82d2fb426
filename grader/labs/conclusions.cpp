#include "labs/conclusions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/lab/names.hpp"
#include "labs/claims.hpp"

namespace cltutor::labs {
namespace {

const Series& series_of(const Result& result, std::string_view chart, std::string_view name) {
  const Series* const series = result.find(chart, name);
  if (series == nullptr) throw Error("the lab measured no `{}` for `{}`", name, chart);
  return *series;
}

const Point& highest(const Series& series) {
  return *std::ranges::max_element(series.points, {}, &Point::median);
}

template <typename Model>
Series modelled(std::string name, const Series& like, const Model& model) {
  Series series{.name = std::move(name), .origin = Origin::modelled};
  for (const Point& point : like.points) series.points.push_back({point.x, {model(point.x)}});
  return series;
}

std::string times(double ratio) {
  return quantity(ratio, Unit::ratio);
}

void state(Result& result, std::string text, Origin origin = Origin::measured) {
  result.statements.push_back({.text = std::move(text), .origin = origin});
}

/// Serial time over OpenCL's, round by round: samples with the same index were taken together.
Series speed_ups(const Result& result, const Chart& chart) {
  const Series& offloaded = series_of(result, chart.id, names::with_transfers);
  Series gain{.name = "all offloaded", .points = series_of(result, chart.id, names::serial).points};
  for (std::size_t i = 0; i < gain.points.size(); ++i) {
    std::vector<double>& samples = gain.points[i].samples;
    for (std::size_t round = 0; round < samples.size(); ++round) {
      samples[round] /= offloaded.points.at(i).samples.at(round);
    }
  }
  return gain;
}

void state_break_even(Result& result, const Chart& chart) {
  const std::vector<Point> gains = speed_ups(result, chart).points;
  std::size_t first_win = gains.size();
  while (first_win > 0 && gains[first_win - 1].median() > 1) --first_win;

  const std::string largest = quantity(gains.back().x, Unit::bytes);
  const double gain = gains.back().median();
  const std::string winner = first_win == gains.size()
                                 ? "serial C++ still wins at the largest size"
                                 : "OpenCL wins from " + quantity(gains[first_win].x, Unit::bytes);
  state(result, fmt::format("{}: {}. At {}, transfers included, OpenCL has {} the serial speed.",
                            chart.title, winner, largest, times(gain)));

  // The two medians come from different runs, so noise can put the part above the whole.
  const double kernel = series_of(result, chart.id, names::kernel_alone).points.back().median();
  const double whole = series_of(result, chart.id, names::with_transfers).points.back().median();
  const double fixed_share = 1 - kernel / whole;
  if (fixed_share > 0.01) {
    state(result,
          fmt::format("By Amdahl's law, with transfers and waits taking {:.0f}% of that time, a "
                      "kernel that took no time at all would reach {}.",
                      100 * fixed_share, times(gain / fixed_share)),
          Origin::modelled);
  }
}

/// Amdahl's law for a program of which only a share gains what the last chart shows.
Chart whole_programs(const Result& result) {
  const Chart& last = result.charts.back();
  const Series gain = speed_ups(result, last);
  Chart chart{"amdahl",
              last.title + ", as a share of a whole program",
              last.x,
              {"speed-up", Unit::ratio},
              {gain}};
  for (const double share : {0.99, 0.9, 0.5}) {
    chart.series.push_back(
        modelled(fmt::format("{:.0f}% offloaded", 100 * share), gain,
                 [&](double x) { return 1 / (1 - share + share / gain.at(x)->median()); }));
  }
  return chart;
}

}  // namespace

void conclude_transfers(Result& result, std::span<const Result> recorded) {
  result.statements = judge_claims(result, recorded);
  const auto largest = [&](const char* chart, const char* series) {
    return series_of(result, chart, series).points.back().median();
  };
  const std::string size =
      quantity(series_of(result, names::write, names::no_flag).points.back().x, Unit::bytes);
  const auto pinning_gain = [&](const char* pageable, const char* pinned) {
    return times(largest(names::pinned, pageable) / largest(names::pinned, pinned));
  };
  state(result, fmt::format("At {}, pinned memory has {} the speed of pageable memory for writes "
                            "and {} for reads.",
                            size, pinning_gain(names::write_pageable, names::write_pinned),
                            pinning_gain(names::read_pageable, names::read_pinned)));
  state(result,
        fmt::format("At {}, a map takes {}, and with WRITE_INVALIDATE_REGION {}.", size,
                    quantity(largest(names::map, names::no_flag), Unit::seconds),
                    quantity(largest(names::map_invalidate, names::no_flag), Unit::seconds)));
  const auto misalignment_cost = [&](const char* chart) {
    return times(largest(chart, names::misaligned) / largest(chart, names::use_host));
  };
  state(result,
        fmt::format("At {}, a misaligned USE_HOST_PTR buffer takes {} the time of an "
                    "aligned one in a kernel, and {} end to end.",
                    size, misalignment_cost(names::kernel), misalignment_cost(names::end_to_end)));
}

void conclude_stride(Result& result) {
  for (const char* const name : {names::strided_loads, names::strided_stores}) {
    const auto& points = series_of(result, names::stride, name).points;
    const Point& worst = *std::ranges::min_element(points, {}, &Point::median);
    state(result, fmt::format("With {}, stride 1 reaches {}: {} the speed of the worst stride, {}.",
                              name, quantity(points.front().median(), Unit::bytes_per_second),
                              times(points.front().median() / worst.median()), worst.x));
  }
  const Series& loads = series_of(result, names::stride, names::strided_loads);
  const double per_sector = static_cast<double>(Profile{}.sector_bytes) / sizeof(float);
  result.charts.at(0).series.push_back(modelled("whole sectors", loads, [&](double stride) {
    return loads.points.front().median() * 2 / (1 + std::min(stride, per_sector));
  }));
  state(result,
        fmt::format("A GPU moves whole sectors of {} bytes. From stride {} on, the strided side "
                    "uses one float of each, so the copy moves {} the bytes. Caches, and stores "
                    "that must read a sector first, are not in this model.",
                    Profile{}.sector_bytes, per_sector, times((1 + per_sector) / 2)),
        Origin::modelled);
}

void conclude_banks(Result& result) {
  const std::size_t banks = Profile{}.banks;
  const Series& plain = series_of(result, names::banks, names::plain_rows);
  const Series& padded = series_of(result, names::banks, names::padded_rows);
  if (const auto x = static_cast<double>(banks);
      plain.at(x) != nullptr && padded.at(x) != nullptr) {
    state(result, fmt::format("Padding rows of {} words to {} gives {} the speed.", banks,
                              banks + 1, times(padded.at(x)->median() / plain.at(x)->median())));
  }
  result.charts.at(0).series.push_back(
      modelled(fmt::format("{} banks", banks), padded, [&](double words) {
        const std::size_t passes = std::gcd(static_cast<std::size_t>(words), banks);
        return padded.at(words)->median() / static_cast<double>(passes);
      }));
  state(result,
        fmt::format("With {0} banks, reading a column takes gcd(row length, {0}) passes, which is "
                    "one for any odd length. A CPU has no such banks: its local memory is "
                    "ordinary cached memory.",
                    banks),
        Origin::modelled);
}

void conclude_spaces(Result& result) {
  const auto& global = series_of(result, names::spaces, names::global).points;
  for (const Series& space : result.charts.at(0).series) {
    if (space.name == names::global) continue;
    state(
        result,
        fmt::format("{}: {} the speed of global memory when all neighbours read one "
                    "entry, and {} when they read {}.",
                    space.name, times(space.points.front().median() / global.front().median()),
                    times(space.points.back().median() / global.back().median()), global.back().x));
  }
}

void conclude_group_size(Result& result) {
  for (const Chart& chart : result.charts) {
    const Series& given = series_of(result, chart.id, names::given_size);
    const Point& best = highest(given);
    const Point& enough = *std::ranges::find_if(
        given.points, [&](const Point& point) { return point.median() >= 0.9 * best.median(); });
    const double chosen = series_of(result, chart.id, names::drivers_choice).points[0].median();
    state(result, fmt::format("{}: groups of {} are fastest, at {} the speed of groups of one. The "
                              "smallest size within 10% of that is {}. The driver's own choice "
                              "reaches {:.0f}%.",
                              chart.title, best.x, times(best.median() / given.points[0].median()),
                              enough.x, 100 * chosen / best.median()));
  }
}

void conclude_roofline(Result& result) {
  const Series& speeds = series_of(result, names::roofline, names::multiply_adds);
  const double peak = highest(speeds).median();
  double bandwidth = 0;
  for (const Point& point : speeds.points)
    bandwidth = std::max(bandwidth, point.median() / point.x);
  state(result, fmt::format("This kernel reaches at most {} and {}.",
                            quantity(bandwidth, Unit::bytes_per_second),
                            quantity(peak, Unit::flops_per_second)));
  state(result,
        fmt::format("The two roofs meet at {} FLOP per byte. Below that, move fewer bytes; above "
                    "it, do less arithmetic.",
                    quantity(peak / bandwidth, Unit::count)),
        Origin::modelled);
  result.charts.at(0).series.push_back(modelled(
      "roof", speeds, [&](double intensity) { return std::min(peak, intensity * bandwidth); }));
}

void conclude_break_even(Result& result) {
  for (const Chart& chart : result.charts) state_break_even(result, chart);
  result.charts.push_back(whole_programs(result));
}

}  // namespace cltutor::labs
