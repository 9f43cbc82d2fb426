#include "execute/footage.hpp"

#include "execute/run/line_table.hpp"

namespace cltutor {

Footage commands_of(const Evidence& evidence, const Sight& sight, const fs::path& program) {
  constexpr std::ptrdiff_t most = 300;
  const std::vector<ScheduledCommand> all =
      model_schedule(simulated_runs(evidence).at(sight.run)->trace, evidence.profile);
  const auto meant = std::ranges::find_if(all, [&](const ScheduledCommand& each) {
    return sight.command != 0 ? each.queued.id == sight.command
                              : each.launch == sight.moment.launch;
  });
  const std::ptrdiff_t before = meant == all.end() ? 0 : meant - all.begin();
  const std::ptrdiff_t first =
      std::max<std::ptrdiff_t>(0, std::min(before - most / 2, std::ssize(all) - most));
  Footage footage;
  for (std::ptrdiff_t i = 0; i < std::ssize(all); ++i) {
    if ((i >= first && i < first + most) || all[i].queued.id == sight.should_follow)
      footage.commands.push_back(all[i]);
  }
  footage.commands_left_out = all.size() - footage.commands.size();

  std::set<std::uint64_t> frames;
  for (const ScheduledCommand& each : footage.commands)
    frames.insert(each.queued.place.frames.begin(), each.queued.place.frames.end());
  LineTable lines = evidence.lines;
  look_up(frames, program, nullptr, lines);
  for (ScheduledCommand& each : footage.commands)
    each.queued.place = located(each.queued.place, lines);
  return footage;
}

std::string recording_in(const Trace& trace, const LaunchMoment& moment,
                         const std::string& kernel) {
  std::string of_its_line;
  for (const Message& event : trace) {
    const auto* const each = std::get_if<Recording>(&event);
    if (each == nullptr) continue;
    if (each->moment == moment) return each->json;
    if (of_its_line.empty() && each->kernel == kernel && each->moment.line == moment.line)
      of_its_line = each->json;
  }
  return of_its_line;
}

}  // namespace cltutor
