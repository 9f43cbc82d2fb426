// How often the host stops, for any reason, while launches are still to come.
#include "verdict/technique.hpp"

namespace cltutor::budgets {
namespace {

void judge_stops(Usage& usage) {
  const std::optional<double> budget = usage.limit("stops");
  if (!budget) return;
  bool has_launched = false;
  std::optional<Place> open_stop;
  std::vector<Place> stops;
  for (const Message& event : usage.trace) {
    if (const auto* waited = std::get_if<Waited>(&event)) open_stop = waited->place;
    const auto* const command = std::get_if<CommandQueued>(&event);
    if (command == nullptr) continue;
    if (command->blocking) open_stop = command->place;
    if (command->role != Role::kernel) continue;
    if (open_stop && has_launched) stops.push_back(*open_stop);
    open_stop.reset();
    has_launched = true;
  }
  usage.gauge("stops", static_cast<double>(stops.size()));
  if (static_cast<double>(stops.size()) <= *budget) return;
  usage.add(Code::needless_wait, true, {"habit.waits", {{"times", stops.size()}}, stops.back()});
}

}  // namespace

Rule stops() {
  return {{{"stops", Rule::Type::count}}, judge_stops};
}

}  // namespace cltutor::budgets
