#include "verdict/cost_model.hpp"

#include <algorithm>

#include "verdict/traffic_totals.hpp"

namespace cltutor {
namespace {

// The modelled GPU, in round figures.
constexpr double cycles_per_second = 1.7e9;
constexpr double warps_to_fill_a_unit = 16;

// Cycles that one compute unit is kept busy.
constexpr double per_instruction = 0.25;
constexpr double per_group = 64;
constexpr double per_global_request = 2;
constexpr double per_cached_byte = 1.0 / 128;
constexpr double per_memory_byte = 1.0 / 14;
constexpr double per_bank_pass = 1;
constexpr double per_constant_address = 0.25;
constexpr double per_spilled_byte = 1;

double global_cycles(const LaunchTraffic& traffic, const Profile& profile) {
  const auto of = [&](Access access, double LineTraffic::*count) {
    return total(traffic.lines, Space::global, access, count);
  };
  const auto moved = [&](Access access) {
    return of(access, &LineTraffic::sectors) * static_cast<double>(profile.sector_bytes);
  };
  // Bytes that were loaded before come from a cache. Stores and atomics always go further.
  const double asked = of(Access::load, &LineTraffic::bytes);
  const double fresh = asked > 0 ? traffic.distinct_bytes_loaded / asked : 0;
  return of(Access::load, &LineTraffic::requests) * per_global_request +
         moved(Access::load) * (per_cached_byte + fresh * per_memory_byte) +
         (moved(Access::store) + moved(Access::atomic)) * per_memory_byte;
}

}  // namespace

double memory_seconds(double bytes, const Profile& profile) {
  return bytes * per_memory_byte / static_cast<double>(profile.units) / cycles_per_second;
}

double modelled_seconds(const LaunchTraffic& traffic, const Profile& profile) {
  double cycles = global_cycles(traffic, profile) + traffic.warp_instructions * per_instruction +
                  static_cast<double>(traffic.launch.groups()) * per_group;
  for (const LineTraffic& line : traffic.lines) {
    if (line.space == Space::constant) cycles += line.addresses * per_constant_address;
    if (line.space != Space::local) continue;
    const double passes =
        line.access == Access::atomic ? std::max(line.passes, line.collisions) : line.passes;
    cycles += passes * per_bank_pass;
  }
  const double warps =
      static_cast<double>(traffic.working_items) / static_cast<double>(profile.lanes);
  for (const Spill& spill : traffic.spills) {
    cycles += warps * static_cast<double>(spill.bytes) * per_spilled_byte;
  }

  const double busy_units =
      std::min({static_cast<double>(profile.units), warps / warps_to_fill_a_unit,
                static_cast<double>(traffic.working_groups)});
  // Atomics on one address take turns, however many units there are.
  const double shared_out = cycles / std::max(busy_units, 1 / warps_to_fill_a_unit);
  return launch_seconds + (shared_out + traffic.busiest_atomic) / cycles_per_second;
}

}  // namespace cltutor
