#include "verdict/score.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "verdict/traffic_totals.hpp"

namespace cltutor {
namespace {

/// Commands of one kind that follow each other pay once for starting, as a rectangle's rows do.
void add_transfers(const Trace& replay, const Profile& profile, CostPart& copies, CostPart& bus) {
  std::optional<Transfer::Kind> last;
  for (const Message& event : replay) {
    if (std::holds_alternative<Launch>(event)) last.reset();
    const auto* const transfer = std::get_if<Transfer>(&event);
    if (transfer == nullptr) continue;
    const bool starts = std::exchange(last, transfer->kind) != transfer->kind;
    const auto bytes = static_cast<double>(transfer->bytes);
    const bool is_copy = transfer->kind == Transfer::Kind::copy;
    if (is_copy || transfer->kind == Transfer::Kind::fill) {
      const double moved = std::max(bytes, static_cast<double>(profile.sector_bytes));
      copies.count += bytes;
      copies.seconds +=
          (starts ? launch_seconds : 0) + memory_seconds(is_copy ? 2 * moved : moved, profile);
    } else {
      bus.count += bytes;
      bus.seconds += (starts ? bus_latency_seconds : 0) + bytes / bus_bytes_per_second;
    }
  }
}

}  // namespace

Cost cost_of(const Trace& replay, const Profile& profile) {
  Cost cost;
  for (const KernelTotals& kernel : add_up_traffic(replay, profile)) {
    const auto launches = static_cast<double>(kernel.launches);
    cost.parts.push_back({.kernel = kernel.largest.launch.kernel,
                          .count = launches,
                          .seconds = kernel.modelled_seconds - launches * launch_seconds});
    cost.total.launches += launches;
    cost.total.global_bytes += global_bytes(kernel.lines);
  }
  cost.parts.push_back({.kind = CostPart::Kind::launches,
                        .count = cost.total.launches,
                        .seconds = cost.total.launches * launch_seconds});
  CostPart copies{.kind = CostPart::Kind::copies};
  CostPart bus{.kind = CostPart::Kind::bus};
  add_transfers(replay, profile, copies, bus);
  if (copies.count > 0) cost.parts.push_back(copies);
  cost.parts.push_back(bus);
  cost.total.bus_bytes = bus.count;
  for (const CostPart& part : cost.parts) cost.total.seconds += part.seconds;
  return cost;
}

double share_for(double seconds, const Project& project) {
  const double within = std::clamp(seconds, project.fast_seconds, project.slow_seconds);
  return std::log(project.slow_seconds / within) /
         std::log(project.slow_seconds / project.fast_seconds);
}

}  // namespace cltutor
