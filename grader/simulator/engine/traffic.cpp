#include "simulator/engine/traffic.hpp"

namespace cltutor::simulator {
namespace {

Space space_of(const Request& request) {
  return request.array->space == AddressSpace::local                   ? Space::local
         : request.array->image != nullptr                             ? Space::image
         : request.access == Access::load && request.step->is_constant ? Space::constant
                                                                       : Space::global;
}

double real(std::size_t count) {
  return static_cast<double>(static_cast<std::int64_t>(count));
}

void list_lanes(const Request& request, std::vector<LaneAccess>& lanes) {
  lanes.resize(request.count);
  for (unsigned i = 0; i < request.count; ++i)
    lanes[i] = {request.lanes[i], request.offsets[i], request.bytes};
}

}  // namespace

Traffic::Traffic(const Scene& scene, Profile profile)
    : result{.launch = scene.launch},
      scene_(scene),
      profile_(std::move(profile)),
      visits_(scene.code.blocks.size()),
      patterns_(2 * scene.code.steps) {}

std::size_t Traffic::line_for(const Request& request) {
  const Array& array = *request.array;
  const Space space = space_of(request);
  const Site& site = scene_.code.sites[request.site];
  const auto [entry, is_new] = lines_.try_emplace(
      {site.file, site.line, request.access, space, array.storage}, result.lines.size());
  if (!is_new) return entry->second;
  result.lines.push_back({.place = scene_.with_text(scene_.place_of(request.site)),
                          .space = space,
                          .access = request.access,
                          .memory = array.name,
                          .argument = array.storage->argument,
                          .element = request.bytes / array.element.bytes == 1
                                         ? array.element.name
                                         : std::to_string(request.bytes) + "-byte value"});
  return entry->second;
}

void Traffic::learn(Pattern& pattern, const Request& request) {
  pattern.mask = request.mask;
  pattern.bytes = request.bytes;
  pattern.is_one_stretch = true;
  for (unsigned i = 0; i < request.count; ++i) {
    pattern.distances[i] = request.offsets[i] - request.offsets[0];
    pattern.is_one_stretch &=
        i == 0 || request.offsets[i] - request.offsets[i - 1] <= request.bytes;
  }
  list_lanes(request, lanes_);
  pattern.sharing = sharing(lanes_);
  pattern.costs = {};
}

Traffic::Cost Traffic::cost_of(const Request& request, LineTraffic& line) {
  list_lanes(request, lanes_);
  Cost cost{};
  if (line.space == Space::local) {
    const BankCost banks = bank_cost(lanes_, profile_);
    cost = {static_cast<std::uint32_t>(banks.passes),
            static_cast<std::uint32_t>(banks.ideal_passes)};
  } else {
    const GlobalCost global = global_cost(lanes_, profile_);
    cost = {static_cast<std::uint32_t>(global.sectors),
            static_cast<std::uint32_t>(global.bytes_used)};
  }
  if (request.count > 1 && cost[0] > line.worst.cost) {
    line.worst = {cost[0], request.warp->is_copier ? 0 : request.warp->index * profile_.lanes,
                  lanes_, scene_.moment(request.site, *request.warp, request.lanes[0])};
    const auto [low, high] = std::minmax(request.offsets[0], request.offsets[1]);
    line.stride_bytes = real(high - low);
  }
  return cost;
}

void Traffic::note_reuse(const Request& request, LineTraffic& line) {
  Warp& warp = *request.warp;
  Shadow& shadow = *request.array->storage->shadow;
  if (line.space == Space::local && !result.shares_local_memory) {
    for (unsigned i = 0; i < request.count; ++i) {
      const auto item =
          static_cast<std::uint16_t>(1 + warp.index * profile_.lanes + request.lanes[i]);
      std::uint16_t& storing = shadow.storing_items[request.offsets[i]];
      request.access == Access::store ? storing = item
                                      : result.shares_local_memory |= storing != item;
    }
  }
  if (line.space != Space::global) return;
  constexpr std::uint64_t cache_line = 64;
  auto& last_ends = warp.last_ends[static_cast<std::size_t>(request.access)];
  const Pointer base = request.array->base - request.array->offset;
  std::size_t onward = 0;
  for (unsigned i = 0; i < request.count; ++i) {
    const Pointer address = base + request.offsets[i];
    Pointer& last = last_ends[request.lanes[i]];
    onward += last - address + cache_line <= 2 * cache_line ? 1 : 0;
    last = address + request.bytes;
  }
  line.onward += real(onward);
  for (unsigned i = 0; request.access == Access::atomic && i < request.count; ++i)
    result.busiest_atomic =
        std::max(result.busiest_atomic, real(++shadow.updates[request.offsets[i] / 4]));
}

bool Traffic::count(const Request& request) {
  std::unique_ptr<Pattern>& kept =
      patterns_[2 * request.step->number + (request.access == Access::load ? 1 : 0)];
  if (!kept) kept = std::make_unique<Pattern>();
  Pattern& pattern = *kept;
  if (pattern.array != request.array) pattern = {request.array, line_for(request)};
  LineTraffic& line = result.lines[pattern.line];
  line.bytes += real(request.count * request.bytes);
  if (request.is_further_pixel) return false;

  std::uint64_t differences = (pattern.mask ^ request.mask) | (pattern.bytes ^ request.bytes);
  for (unsigned i = 0; i < request.count; ++i)
    differences |= pattern.distances[i] ^ (request.offsets[i] - request.offsets[0]);
  if (differences != 0) learn(pattern, request);
  // Moving all lanes by whole words only renames the banks.
  const bool is_local = line.space == Space::local;
  Cost& cost = pattern.costs[request.offsets[0] & ((is_local ? 4 : profile_.sector_bytes) - 1)];
  if (cost[0] == 0) cost = cost_of(request, line);

  line.requests += 1;
  line.lanes += request.count;
  line.addresses += real(pattern.sharing.addresses);
  line.collisions += real(pattern.sharing.most_on_one);
  (is_local ? line.passes : line.sectors) += cost[0];
  (is_local ? line.ideal_passes : line.bytes_used) += cost[1];
  if (line.space == Space::global || line.space == Space::image)
    request.warp->working |= request.mask;
  note_reuse(request, line);
  return pattern.is_one_stretch;
}

void Traffic::count_group(std::size_t working_items) {
  result.working_groups += working_items > 0 ? 1 : 0;
  result.working_items += working_items;
}

void Traffic::finish() {
  std::map<std::pair<int, std::uint32_t>, SplitBranch> branches;  // By line, then site.
  for (std::size_t index = 0; index < visits_.size(); ++index) {
    const Block& block = scene_.code.blocks[index];
    const Visits& visits = visits_[index];
    result.warp_instructions += real(block.weight * visits.warps);
    result.active_lanes += real(block.weight * visits.active);
    result.present_lanes += real(block.weight * visits.present);
    if (visits.split == 0) continue;
    SplitBranch& branch = branches[{scene_.code.sites[block.site].line, block.site}];
    branch.place = scene_.with_text(scene_.place_of(block.site));
    branch.requests += real(visits.warps);
    branch.split += real(visits.split);
    branch.first = visits.first_split;
  }
  for (const auto& [key, branch] : branches) result.branches.push_back(branch);
  // A request is many times larger than its line's counts, and later launches show nothing new.
  constexpr std::size_t launches_with_requests = 200;
  static std::size_t launches = 0;
  if (++launches <= launches_with_requests) return;
  for (LineTraffic& line : result.lines) line.worst = {};
}

}  // namespace cltutor::simulator
