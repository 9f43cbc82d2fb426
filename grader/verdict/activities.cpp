#include "verdict/activities.hpp"

#include <algorithm>

#include "verdict/bus.hpp"
#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_activities = 400;

}  // namespace

std::vector<Activity> model_activities(const Trace& trace,
                                       const std::vector<KernelTotals>& kernels) {
  const std::vector<Launch> launches = events_of<Launch>(trace);
  std::vector<Activity> activities;
  const auto add = [&](Activity activity) {
    if (activities.size() < max_activities) activities.push_back(std::move(activity));
  };
  std::size_t launched = 0;
  const auto launch_up_to = [&](std::size_t count) {
    for (; launched < count; ++launched) {
      const Launch& launch = launches[launched];
      const auto kernel = std::ranges::find_if(
          kernels, [&](const auto& each) { return each.is_kernel_of(launch); });
      if (kernel == kernels.end()) continue;
      add({.kernel = launch.kernel,
           .seconds = kernel->modelled_seconds / static_cast<double>(kernel->launches),
           .place = launch.place});
    }
  };
  for (const Crossing& crossing : model_bus(trace).crossings) {
    launch_up_to(crossing.launches_before);
    add({.kind = crossing.is_upload ? Activity::Kind::upload : Activity::Kind::download,
         .bytes = crossing.bytes,
         .seconds = bus_latency_seconds + crossing.bytes / bus_bytes_per_second,
         .place = crossing.place});
  }
  launch_up_to(launches.size());
  return activities;
}

}  // namespace cltutor
