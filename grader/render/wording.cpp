#include "render/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

std::string describe_band(const Interval& band) {
  if (std::isinf(band.low)) return fmt::format("at most {:g}", band.high);
  if (std::isinf(band.high)) return fmt::format("at least {:g}", band.low);
  return fmt::format("{:g} to {:g}", band.low, band.high);
}

/// The modelled figures that explain a GPU's time.
std::string describe_model(const TrafficReport& traffic) {
  double used = 0;
  double moved = 0;
  double passes = 0;
  double local_requests = 0;
  double atomics = 0;
  std::size_t items = 0;
  for (const KernelReport& kernel : traffic.kernels) {
    items = std::max(items, kernel.work_items);
    atomics += total(kernel.lines, Space::global, Access::atomic, &LineTraffic::lanes);
    for (const Access access : {Access::load, Access::store}) {
      used += total(kernel.lines, Space::global, access, &LineTraffic::bytes_used);
      moved += total(kernel.lines, Space::global, access, &LineTraffic::sectors) *
               static_cast<double>(traffic.profile.sector_bytes);
      passes += total(kernel.lines, Space::local, access, &LineTraffic::passes);
      local_requests += total(kernel.lines, Space::local, access, &LineTraffic::requests);
    }
  }
  std::string text = "Yours, modelled: " + counted(items, "work-item");
  if (moved > 0) text += fmt::format(", {:.0f}% of the bytes moved are used", 100 * used / moved);
  if (passes > 0) text += fmt::format(", bank passes per request: {:.3g}", passes / local_requests);
  if (atomics > 0) text += fmt::format(", {:.0f} global atomics", atomics);
  return text + '.';
}

std::string describe_recorded(const Report& report) {
  const Recorded& recorded = *report.timing->recorded;
  std::string text = fmt::format(
      "This device cannot show what this exercise gains, and a right answer may even run slower "
      "here. Measured on {} with {}: the skeleton takes {} and the solution {}.",
      recorded.device, recorded.sizes, duration(recorded.skeleton_seconds),
      duration(recorded.solution_seconds));
  if (report.traffic) text += " " + describe_model(*report.traffic);
  return text;
}

std::string describe_rate(const RateFigures& rate, const DeviceLimits& limits) {
  std::string text = fmt::format(
      "Measured with {}: {:.1f} GFLOP/s, {:.0f}% of the {:.0f} that a loop of multiply-adds "
      "reaches on this device.",
      rate.sizes, rate.flops / 1e9, 100 * rate.flops / limits.flops, limits.flops / 1e9);
  if (rate.peer_flops > 0) {
    text += fmt::format(" {} has {:.1f}, so yours is {:.2f} times as fast.", rate.peer,
                        rate.peer_flops / 1e9, rate.flops / rate.peer_flops);
  }
  return text + " These figures earn no points.";
}

}  // namespace

std::string describe_cost(const LineTraffic& line, const Profile& profile) {
  const auto each = [&](double count) { return count / line.requests; };
  if (line.access == Access::atomic) {
    return fmt::format("lanes on one address: {:.3g}", each(line.collisions));
  }
  if (line.space == Space::image) return "through the texture cache, not modelled";
  if (line.space == Space::local) return fmt::format("bank passes: {:.3g}", each(line.passes));
  if (line.space == Space::constant) return fmt::format("addresses: {:.3g}", each(line.addresses));
  return fmt::format(
      "sectors: {:.3g}, {:.0f}% used", each(line.sectors),
      100 * line.bytes_used / line.sectors / static_cast<double>(profile.sector_bytes));
}

std::string describe_setting(const Report& report) {
  return report.device.name +
         (report.seed && !report.exercise.empty() ? fmt::format(", seed {}", *report.seed) : "");
}

std::string describe_launches(const KernelReport& kernel) {
  return fmt::format("{} {} of {} in groups of {}, {:.0f}% idle lanes", kernel.launches,
                     kernel.launches == 1 ? "launch" : "launches",
                     counted(kernel.work_items, "work-item"), kernel.group_size,
                     100 * kernel.idle_lanes);
}

std::vector<TimedSeries> series_of(const ShapeFigures& report) {
  const bool is_flat = report.shape.kind == Shape::Kind::flat;
  const std::string reference = is_flat                         ? "copying, large"
                                : report.shape.races_skeleton() ? "the skeleton"
                                                                : "the probe";
  std::vector<TimedSeries> all{
      {report.small_case}, {report.large_case}, {"copying, small"}, {reference}};
  for (const Round& round : report.rounds) {
    const std::array times{round.small, round.large, round.reference_small, round.reference_large};
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (times.at(i) > 0) all[i].seconds.push_back(times.at(i));
    }
  }
  std::erase_if(all, [](const TimedSeries& each) { return each.seconds.empty(); });
  return all;
}

Scale scale_of(const std::vector<TimedSeries>& all) {
  std::vector<double> samples;
  for (const TimedSeries& each : all)
    samples.insert(samples.end(), each.seconds.begin(), each.seconds.end());
  const Scale tight = Scale::around(samples, 1);
  return {tight.low / 1.2, tight.high * 1.2};
}

std::string claim_of(const Shape& shape) {
  return words_of({"timing.claim", figures_of(shape)});
}

std::vector<std::string> describe_gauges(const Report& report) {
  std::vector<std::string> lines;
  if (report.verdict == Verdict::fail || !report.traffic) return lines;
  for (const Gauge& each : report.traffic->gauges) {
    lines.push_back(
        words_of({"technique.gauge",
                  {{"budget", each.budget}, {"figure", each.figure}, {"limit", each.limit}}}));
  }
  return lines;
}

std::string describe_measurement(const ShapeFigures& report) {
  if (!report.shown_by_probes) {
    return fmt::format(
        "Not held against you: known-good and known-bad probes do not tell it apart on this device "
        "({:.2f} and {:.2f}).",
        report.good_probe, report.bad_probe);
  }
  const ShapeVerdict& verdict = report.verdict;
  return fmt::format(
      "Measured in {}{}: {} ({:.2f} to {:.2f}; expected {}).",
      counted(report.rounds.size(), "round"),
      report.is_by_processor_time ? " of the driver's processor time, since the machine was busy"
                                  : "",
      words_of({"timing.measured", figures_of(report.shape, verdict.estimate)}),
      verdict.interval.low, verdict.interval.high, describe_band(expected_band(report.shape)));
}

std::vector<std::string> timing_remarks(const Report& report) {
  std::vector<std::string> remarks;
  if (report.timing->recorded) remarks.push_back(describe_recorded(report));
  if (report.timing->rate)
    remarks.push_back(describe_rate(*report.timing->rate, report.timing->limits));
  return remarks;
}

}  // namespace cltutor
