#pragma once

#include <absl/time/time.h>

#include <string>
#include <vector>

#include "classroom/intake/moment.hpp"

namespace cltutor {

/// The clocks of a place. Times are seconds since 1970, in UTC.
class Zone {
 public:
  /// Such as "Europe/Berlin". Throws if the system does not know it.
  static Zone named(const std::string& name);
  /// One whose clocks never change.
  static Zone fixed(std::int64_t offset);
  /// All places whose clocks show `moment` as it is written.
  static std::vector<Zone> showing(const Moment& moment);

  /// A moment that does not say its distance from UTC is read off this zone's clocks.
  [[nodiscard]] std::int64_t utc(const Moment& moment) const;
  /// When the clocks show so many days more than at `time`.
  [[nodiscard]] std::int64_t later(std::int64_t time, double days) const;

 private:
  explicit Zone(absl::TimeZone zone) : zone_(zone) {}
  [[nodiscard]] std::int64_t offset_at(std::int64_t time) const;

  absl::TimeZone zone_;
};

}  // namespace cltutor
