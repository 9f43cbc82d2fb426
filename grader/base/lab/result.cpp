#include "base/lab/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"

namespace cltutor::labs {
namespace {

template <typename Item, typename Key, typename Member>
const Item* find_by(const std::vector<Item>& items, const Key& key, Member member) {
  const auto found = std::ranges::find(items, key, member);
  return found == items.end() ? nullptr : &*found;
}

/// Three digits, but never an exponent for a large number.
std::string rounded(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string rate(double value, std::string_view unit) {
  if (value >= 1e12) return fmt::format("{} T{}", rounded(value / 1e12), unit);
  if (value >= 1e9) return fmt::format("{} G{}", rounded(value / 1e9), unit);
  return fmt::format("{} M{}", rounded(value / 1e6), unit);
}

}  // namespace

double Point::median() const {
  return cltutor::median(samples);
}

double Point::scatter() const {
  return (quantile(samples, 0.75) - quantile(samples, 0.25)) / median();
}

const Point* Series::at(double x) const {
  return find_by(points, x, &Point::x);
}

const Series* Chart::find(std::string_view name) const {
  return find_by(series, name, &Series::name);
}

const Chart* Result::find(std::string_view chart) const {
  return find_by(charts, chart, &Chart::id);
}

const Series* Result::find(std::string_view chart, std::string_view series) const {
  const Chart* const found = find(chart);
  return found == nullptr ? nullptr : found->find(series);
}

double quantile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  std::sort(samples.begin(), samples.end());
  const double place = share * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                   place - std::floor(place));
}

std::string quantity(double value, Unit unit) {
  switch (unit) {
    case Unit::bytes:
      return replace_all(byte_size(value), ".0 ", " ");
    case Unit::seconds:
      return duration(value);
    case Unit::bytes_per_second:
      return rate(value, "B/s");
    case Unit::flops_per_second:
      return rate(value, "FLOP/s");
    case Unit::ratio:
      return rounded(value) + "×";
    case Unit::count:
      break;
  }
  return rounded(value);
}

std::string describe(const LabDevice& device) {
  return fmt::format("{} ({}; {}, driver {})", device.name,
                     name_in(device_class_names, device.device_class), device.platform,
                     device.driver);
}

}  // namespace cltutor::labs
