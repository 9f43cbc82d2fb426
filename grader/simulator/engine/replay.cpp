#include "simulator/engine/replay.hpp"

#include <set>

#include "simulator/engine/warp.hpp"

namespace cltutor::simulator {
namespace {

constexpr std::size_t max_snapshot_bytes = std::size_t{512} << 20;
constexpr std::size_t max_copied_bytes = std::size_t{16} << 30;
constexpr std::size_t max_recordings_of_kind = 12;
constexpr std::size_t wasteful_lines_per_launch = 3;

/// The kernels and lines that have one: faults first, then waste.
std::array<std::set<std::pair<std::string, int>>, 2>& recorded_lines() {
  static auto* const all = new std::array<std::set<std::pair<std::string, int>>, 2>;
  return *all;
}

std::shared_ptr<Storage> copy_of(const Storage& storage) {
  auto copy = std::make_shared<Storage>(Storage{.id = storage.id,
                                                .bytes = storage.bytes,
                                                .flags = storage.flags,
                                                .origins = storage.origins});
  copy->data.make_room(storage.bytes + 1);
  std::copy_n(storage.data.get(), storage.bytes, copy->data.get());
  return copy;
}

/// How many times more the line costs than it would at best.
double waste_of(const LineTraffic& line) {
  if (line.space == Space::local) return line.passes / line.ideal_passes;
  if (line.space == Space::constant) return line.addresses / line.requests;
  if (line.access == Access::atomic) return line.lanes / line.requests;
  return line.sectors * static_cast<double>(child_setup().profile.sector_bytes) / line.bytes_used;
}

}  // namespace

void Snapshot::for_each_storage(const std::function<void(std::shared_ptr<Storage>&)>& visit) {
  const auto visit_any = [&](std::shared_ptr<Storage>& storage) {
    if (storage) visit(storage);
  };
  std::ranges::for_each(variables_, visit_any);
  for (Argument& each : arguments_) visit_any(each.storage);
  for (auto& [address, storage] : svm_) visit_any(storage);
  for (std::shared_ptr<const tracer::Memory>& each : running_.arguments) {
    if (!each) continue;
    const auto own = std::make_shared<tracer::Memory>(*each);
    visit_any(own->storage);
    each = own;
  }
}

void Snapshot::detach() {
  std::map<std::shared_ptr<Storage>, std::shared_ptr<Storage>> copies;
  for_each_storage([&](std::shared_ptr<Storage>& storage) {
    std::shared_ptr<Storage>& copy = copies[storage];
    if (!copy) copy = copy_of(*storage);
    storage = copy;
  });
}

std::optional<Snapshot> Snapshot::take(const Dispatch& dispatch,
                                       const tracer::RunningLaunch& running) {
  static std::size_t copied = 0;
  if (recorded_lines()[0].size() >= max_recordings_of_kind) return std::nullopt;
  Snapshot snapshot;
  snapshot.running_ = running;
  snapshot.variables_.assign(dispatch.variables.begin(), dispatch.variables.end());
  snapshot.arguments_.assign(dispatch.arguments.begin(), dispatch.arguments.end());
  snapshot.svm_ = bridge().svm;
  std::set<const Storage*> seen;
  std::size_t bytes = 0;
  snapshot.for_each_storage([&](const std::shared_ptr<Storage>& each) {
    bytes += seen.insert(each.get()).second ? each->bytes : 0;
  });
  if (bytes > max_snapshot_bytes || copied + bytes > max_copied_bytes) return std::nullopt;
  copied += bytes;
  snapshot.detach();
  return snapshot;
}

void Snapshot::replay(
    const Dispatch& dispatch,
    const std::function<void(const Dispatch&, const tracer::RunningLaunch&)>& run) const {
  Snapshot own = *this;
  own.detach();
  Dispatch again = dispatch;
  again.variables = own.variables_;
  again.arguments = own.arguments_;
  const std::uint64_t steps = bridge().steps;
  const std::vector<Fault> origins = bridge().origins;
  bridge().svm.swap(own.svm_);
  run(again, own.running_);
  bridge().svm.swap(own.svm_);
  bridge().origins = origins;
  bridge().steps = steps;
}

std::vector<LaunchMoment> worth_recording(const std::string& kernel,
                                          const std::vector<LaunchMoment>& faults,
                                          const LaunchTraffic& traffic) {
  std::vector<const LineTraffic*> lines;
  for (const LineTraffic& each : traffic.lines) {
    if (each.worst.moment.launch != 0 && waste_of(each) >= 1.5) lines.push_back(&each);
  }
  std::ranges::stable_sort(lines, std::greater(), [](const auto* each) { return waste_of(*each); });
  lines.resize(std::min(lines.size(), wasteful_lines_per_launch));
  std::vector<LaunchMoment> wasteful(lines.size());
  std::ranges::transform(lines, wasteful.begin(),
                         [](const auto* each) { return each->worst.moment; });
  if (!traffic.branches.empty() && traffic.active_lanes < 0.75 * traffic.present_lanes)
    wasteful.push_back(std::ranges::max_element(traffic.branches, {}, &SplitBranch::split)->first);

  std::vector<LaunchMoment> chosen;
  for (const bool is_waste : {false, true}) {
    auto& known = recorded_lines()[is_waste ? 1 : 0];
    for (const LaunchMoment& each : is_waste ? wasteful : faults) {
      if (each.launch == traffic.launch.number && known.size() < max_recordings_of_kind &&
          known.emplace(kernel, each.line).second)
        chosen.push_back(each);
    }
  }
  return chosen;
}

}  // namespace cltutor::simulator
