#include "verdict/traffic_totals.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

constexpr std::array line_counts{&LineTraffic::requests,     &LineTraffic::lanes,
                                 &LineTraffic::bytes,        &LineTraffic::bytes_used,
                                 &LineTraffic::sectors,      &LineTraffic::passes,
                                 &LineTraffic::ideal_passes, &LineTraffic::addresses,
                                 &LineTraffic::collisions,   &LineTraffic::onward};

auto key_of(const LineTraffic& line) {
  return std::tie(line.place.line, line.place.file, line.space, line.access, line.memory);
}

void add_line(std::vector<LineTraffic>& lines, const LineTraffic& line) {
  auto sum = std::ranges::lower_bound(lines, key_of(line), {}, key_of);
  if (sum == lines.end() || key_of(*sum) != key_of(line)) {
    sum = lines.insert(sum, line);
    for (const auto count : line_counts) (*sum).*count = 0;
  }
  for (const auto count : line_counts) (*sum).*count += line.*count;
  if (line.worst.cost > sum->worst.cost) sum->worst = line.worst;
}

void add_branch(std::vector<SplitBranch>& branches, const SplitBranch& branch) {
  auto sum = std::ranges::find(branches, branch.place.line,
                               [](const SplitBranch& each) { return each.place.line; });
  if (sum == branches.end()) sum = branches.insert(sum, {.place = branch.place});
  sum->requests += branch.requests;
  sum->split += branch.split;
}

}  // namespace

double KernelTotals::idle_share() const {
  return present_lanes > 0 ? 1 - active_lanes / present_lanes : 0;
}

double total(const std::vector<LineTraffic>& lines, Space space, Access access,
             double LineTraffic::*count) {
  double sum = 0;
  for (const LineTraffic& line : lines) {
    if (line.space == space && line.access == access) sum += line.*count;
  }
  return sum;
}

bool has_fixed_stride(const LineTraffic& line) {
  const std::vector<LaneAccess>& lanes = line.worst.lanes;
  std::size_t steps = 0;
  for (std::size_t i = 1; i < lanes.size(); ++i) {
    const auto [low, high] = std::minmax(lanes[i - 1].address, lanes[i].address);
    steps += static_cast<double>(high - low) == line.stride_bytes ? 1 : 0;
  }
  return 2 * steps >= lanes.size();
}

double global_bytes(const std::vector<LineTraffic>& lines) {
  double sum = 0;
  for (const LineTraffic& line : lines) sum += line.space == Space::global ? line.bytes : 0;
  return sum;
}

std::vector<KernelTotals> add_up_traffic(const Trace& trace, const Profile& profile) {
  const auto weight = [](const LaunchTraffic& each) { return global_bytes(each.lines); };
  std::vector<KernelTotals> kernels;
  for (const LaunchTraffic& launch : events_of<LaunchTraffic>(trace)) {
    if (launch.launch.on_cpu_stand_in) continue;  // The model is that of a GPU.
    auto kernel = std::ranges::find_if(
        kernels, [&](const auto& each) { return each.is_kernel_of(launch.launch); });
    if (kernel == kernels.end()) {
      kernel = kernels.insert(kernel, {.largest = launch});
    }
    if (weight(launch) > weight(kernel->largest)) kernel->largest = launch;
    ++kernel->launches;
    for (const LineTraffic& line : launch.lines) add_line(kernel->lines, line);
    for (const SplitBranch& each : launch.branches) add_branch(kernel->branches, each);
    kernel->active_lanes += launch.active_lanes;
    kernel->present_lanes += launch.present_lanes;
    kernel->barriers += launch.barriers;
    kernel->distinct_constant_bytes += launch.distinct_constant_bytes;
    kernel->modelled_seconds += modelled_seconds(launch, profile);
  }
  return kernels;
}

Profile profile_named(const std::string& name) {
  if (name == "lanes32") return {};
  if (name == "lanes64") return {.name = name, .lanes = 64, .sector_bytes = 64, .banks = 32};
  if (name == project_profile().name) return project_profile();
  throw Error("there is no profile `{}`; choose lanes32 or lanes64", name);
}

}  // namespace cltutor
