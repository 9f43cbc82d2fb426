// Prints, as JSON, what the grader's own code answers for every setting of the site's figures.
// tests/web/test_figures.py holds the figures to it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "children/student/launch_rules.hpp"
#include "simulator/engine/request_model.hpp"
#include "verdict/bus.hpp"

using namespace cltutor;

namespace {

using Cases = std::vector<std::string>;
using Sizes = std::array<std::size_t, 3>;

std::string entry(const std::string& settings, const std::string& answers) {
  return fmt::format(R"({{"settings": {{{}}}, "answers": {{{}}}}})", settings, answers);
}

/// One request of a whole warp.
template <typename IndexOf>
std::vector<LaneAccess> request(std::size_t bytes, const IndexOf& index_of) {
  std::vector<LaneAccess> lanes(Profile{}.lanes);
  for (std::size_t id = 0; id < lanes.size(); ++id) lanes[id] = {id, index_of(id) * bytes, bytes};
  return lanes;
}

std::string launch_answers(const Sizes& data, const Sizes& local, std::string_view fit) {
  Launch launch{.kernel = "", .dimensions = 2, .global = data, .local = local, .local_given = true};
  for (std::size_t axis = 0; axis < launch.dimensions && fit == "round"; ++axis) {
    while (launch.global[axis] % local[axis] != 0) ++launch.global[axis];
  }
  if (tracer::refuse_launch(launch, {.max_group_size = Persona{}.max_group_size})) {
    return R"("refused": true, "items": 0, "groups": 0, "idle": 0)";
  }
  return fmt::format(R"("refused": false, "items": {}, "groups": {}, "groupSize": {}, "idle": {})",
                     launch.items(), launch.groups(), launch.group_size(),
                     launch.items() - data[0] * data[1]);
}

void add_lines(Cases& cases, std::string_view fit) {
  for (std::size_t count = 1; count <= 64; ++count) {
    for (const std::size_t group : {1U, 2U, 4U, 8U, 16U, 32U}) {
      cases.push_back(entry(fmt::format(R"("dimensions": 1, "fit": "{}", "count": {}, "group": {})",
                                        fit, count, group),
                            launch_answers({count, 1, 1}, {group, 1, 1}, fit)));
    }
  }
}

void add_grids(Cases& cases, std::string_view fit) {
  for (std::size_t width = 1; width <= 12; ++width) {
    for (std::size_t height = 1; height <= 8; ++height) {
      for (const std::size_t across : {1U, 2U, 4U, 8U}) {
        for (const std::size_t down : {1U, 2U, 4U, 8U}) {
          cases.push_back(
              entry(fmt::format(R"("dimensions": 2, "fit": "{}", "width": {}, "height": {}, )"
                                R"("groupWidth": {}, "groupHeight": {})",
                                fit, width, height, across, down),
                    launch_answers({width, height, 1}, {across, down, 1}, fit)));
        }
      }
    }
  }
}

Cases range() {
  Cases cases;
  for (const std::string_view fit : {"round", "exact"}) {
    add_lines(cases, fit);
    add_grids(cases, fit);
  }
  return cases;
}

Cases coalescing() {
  const Profile profile;
  Cases cases;
  for (std::size_t stride = 0; stride <= 32; ++stride) {
    for (std::size_t offset = 0; offset <= 16; ++offset) {
      for (const std::size_t bytes : {1U, 2U, 4U, 8U, 16U}) {
        const auto index_of = [&](std::size_t id) { return stride * id + offset; };
        const auto cost = simulator::global_cost(request(bytes, index_of), profile);
        cases.push_back(
            entry(fmt::format(R"("stride": {}, "offset": {}, "bytes": {})", stride, offset, bytes),
                  fmt::format(R"("sectors": {}, "moved": {}, "used": {})", cost.sectors,
                              cost.sectors * profile.sector_bytes, cost.bytes_used)));
      }
    }
  }
  return cases;
}

Cases banks() {
  Cases cases;
  for (std::size_t columns = 1; columns <= 32; ++columns) {
    for (std::size_t padding = 0; padding <= 4; ++padding) {
      for (const std::string_view access : {"column", "row", "cell"}) {
        const auto index_of = [&](std::size_t id) -> std::size_t {
          if (access == "row") return id / columns * (columns + padding) + id % columns;
          return access == "column" ? id * (columns + padding) : 0;
        };
        for (const std::size_t bytes : {4U, 8U, 16U}) {
          const auto cost = simulator::bank_cost(request(bytes, index_of), Profile{});
          cases.push_back(entry(
              fmt::format(R"("columns": {}, "padding": {}, "access": "{}", "bytes": {})", columns,
                          padding, access, bytes),
              fmt::format(R"("passes": {}, "idealPasses": {})", cost.passes, cost.ideal_passes)));
        }
      }
    }
  }
  return cases;
}

/// The life of one buffer, in the events that the tracer records for each call.
class Journey {
 public:
  Journey(std::string_view storage, std::string_view host)
      : lent_(storage.starts_with("use")), host_(host) {
    const bool copied = storage.ends_with("copy");
    exists_ = !(lent_ && copied);
    if (exists_) {
      trace_.emplace_back(BufferMade{.buffer = id, .bytes = bytes, .uses_host_memory = lent_});
      if (copied) transfer(Transfer::Kind::write);
    }
    end_call();
  }

  void reach(std::string_view call) {
    if (!exists_ || call == "none") return;
    const bool reads = call.ends_with("read");
    // The driver refuses what a HOST flag forbids, and a refused call leaves no event.
    if (host_ == "no-access" || host_ == (reads ? "write-only" : "read-only")) return end_call();
    if (call.starts_with("map")) {
      transfer(reads                 ? Transfer::Kind::map_read
               : call == "map-write" ? Transfer::Kind::map_write
                                     : Transfer::Kind::map_invalidate);
      end_call();
      if (!reads) transfer(Transfer::Kind::unmap_written);
    } else {
      transfer(reads ? Transfer::Kind::read : Transfer::Kind::write, lent_);
    }
    end_call();
  }

  void launch(std::string_view access) {
    if (!exists_) return;
    Launch launch;
    if (access != "write-only") launch.may_read = {id};
    if (access != "read-only") launch.may_write = {id};
    trace_.emplace_back(launch);
    end_call();
  }

  [[nodiscard]] std::string answers() const {
    return fmt::format(R"("uploaded": {}, "downloaded": {}, "travels": ["{}"])", so_far_.uploaded(),
                       so_far_.downloaded(), fmt::join(travels_, R"(", ")"));
  }

 private:
  static constexpr int id = 1;
  static constexpr std::size_t bytes = std::size_t{32} << 20;

  void transfer(Transfer::Kind kind, bool in_place = false) {
    trace_.emplace_back(Transfer{.kind = kind, .buffer = id, .bytes = bytes, .in_place = in_place});
  }

  /// Notes which way the call's bytes crossed the bus, if they did.
  void end_call() {
    const BusTraffic now = model_bus(trace_);
    const bool crossed = now.crossings.size() > so_far_.crossings.size();
    travels_.emplace_back(!crossed ? "none" : now.crossings.back().is_upload ? "in" : "out");
    so_far_ = now;
  }

  bool lent_;
  std::string_view host_;
  bool exists_ = false;
  Trace trace_;
  BusTraffic so_far_;
  std::vector<std::string_view> travels_;
};

Cases flags() {
  Cases cases;
  for (const auto* storage : {"none", "alloc", "copy", "alloc+copy", "use", "use+copy"}) {
    for (const auto* kernel : {"read-write", "read-only", "write-only"}) {
      for (const auto* host : {"read-write", "read-only", "write-only", "no-access"}) {
        for (const auto* before : {"none", "write", "map-write", "map-invalidate"}) {
          for (const auto* after : {"none", "read", "map-read", "map-write", "map-invalidate"}) {
            Journey journey(storage, host);
            journey.reach(before);
            journey.launch(kernel);
            journey.reach(after);
            cases.push_back(
                entry(fmt::format(R"("device": "discrete", "storage": "{}", "kernel": "{}", )"
                                  R"("host": "{}", "before": "{}", "after": "{}")",
                                  storage, kernel, host, before, after),
                      journey.answers()));
          }
        }
      }
    }
  }
  return cases;
}

}  // namespace

int main() {
  fmt::print(R"({{"range": [{}], "coalescing": [{}], "banks": [{}], "flags": [{}]}})",
             fmt::join(range(), ",\n"), fmt::join(coalescing(), ",\n"), fmt::join(banks(), ",\n"),
             fmt::join(flags(), ",\n"));
}
