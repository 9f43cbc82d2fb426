#include "classroom/intake/zone.hpp"

#include <cmath>
#include <fstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

const std::vector<std::string>& zone_names() {
  static const std::vector<std::string> names = [] {
    const std::string folder = environment("TZDIR");
    std::ifstream table((folder.empty() ? "/usr/share/zoneinfo" : folder) + "/zone.tab");
    std::vector<std::string> found;
    for (std::string line; std::getline(table, line);) {
      const std::vector<std::string> fields = split(line, '\t');
      if (fields.size() > 2 && !line.starts_with('#')) found.push_back(fields[2]);
    }
    return found;
  }();
  return names;
}

}  // namespace

Zone Zone::named(const std::string& name) {
  const std::string wanted = replace_all(trim(name), " ", "_");
  const std::string known = nearest(wanted, zone_names());
  absl::TimeZone zone;
  if (absl::LoadTimeZone(lower_case(known) == lower_case(wanted) ? known : wanted, &zone))
    return Zone(zone);
  if (known.empty()) throw Error("this system has no time zones; install tzdata");
  throw Error("there is no zone `{}`; the nearest is `{}`", name, known);
}

Zone Zone::fixed(std::int64_t offset) {
  return Zone(absl::FixedTimeZone(static_cast<int>(offset)));
}

std::vector<Zone> Zone::showing(const Moment& moment) {
  std::vector<Zone> zones;
  for (const std::string& name : zone_names()) {
    absl::TimeZone zone;
    if (absl::LoadTimeZone(name, &zone) && Zone(zone).offset_at(moment.utc()) == moment.offset)
      zones.push_back(Zone(zone));
  }
  return zones;
}

std::int64_t Zone::offset_at(std::int64_t time) const {
  return zone_.At(absl::FromUnixSeconds(time)).offset;
}

std::int64_t Zone::utc(const Moment& moment) const {
  if (moment.offset) return moment.utc();
  return absl::ToUnixSeconds(absl::FromCivil(absl::CivilSecond() + moment.clock, zone_));
}

std::int64_t Zone::later(std::int64_t time, double days) const {
  if (days == 0) return time;
  return utc({.clock = time + offset_at(time) + std::llround(days * 24 * 60 * 60)});
}

}  // namespace cltutor
