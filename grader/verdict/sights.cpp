#include "verdict/sights.hpp"

namespace cltutor {
namespace {

class Search {
 public:
  Search(const Finding& finding, const Evidence& evidence)
      : finding_(finding), evidence_(evidence), runs_(simulated_runs(evidence)) {}

  [[nodiscard]] std::optional<Sight> sight() const {
    for (const auto look :
         {&Search::at_fault, &Search::at_waste, &Search::at_command, &Search::at_launch}) {
      // The message speaks of one input, so a run with that input goes first.
      for (const bool is_its_input : {true, false}) {
        for (std::size_t index = 0; index < runs_.size(); ++index) {
          if (has_its_input(*runs_[index]) != is_its_input) continue;
          std::optional<Sight> found = (this->*look)(index);
          if (!found) continue;
          found->run = index;
          return found;
        }
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has_its_input(const Outcome& run) const {
    return finding_.input ? finding_.input->sizes == run.given.sizes
                          : run.given.mode != Mode::strict;
  }
  [[nodiscard]] bool is_its_line(const Place& place) const {
    return !finding_.place.is_line_of({}) &&
           located(place, evidence_.lines).is_line_of(finding_.place);
  }

  [[nodiscard]] std::optional<Sight> at_fault(std::size_t index) const {
    const bool is_wrong_answer = finding_.code == Code::wrong_result;
    const Outcome* run = runs_[index];
    if (is_wrong_answer) {
      if (index >= evidence_.safety.size() || !evidence_.safety[index].watched) return std::nullopt;
      run = &*evidence_.safety[index].watched;
    }
    for (const Fault& fault : events_of<Fault>(run->trace)) {
      if (fault.code != finding_.code || fault.weight == Fault::Weight::clue ||
          !(is_wrong_answer || is_its_line(fault.statement.here)))
        continue;
      if (fault.moment.launch != 0) return Sight{.moment = fault.moment};
      if (fault.unordered[1] != 0)
        return Sight{.command = fault.unordered[1], .should_follow = fault.unordered[0]};
    }
    return std::nullopt;
  }

  /// The first of the costliest requests that the finding's line has made.
  [[nodiscard]] std::optional<Sight> at_waste(std::size_t index) const {
    if (!is_about_speed(finding_.code)) return std::nullopt;
    WorstRequest worst;
    for (const LaunchTraffic& launch : events_of<LaunchTraffic>(runs_[index]->trace)) {
      if (finding_.launch && launch.launch.kernel != finding_.kernel()) continue;
      for (const SplitBranch& each : launch.branches) {
        if (finding_.code == Code::branch_divergence && is_its_line(each.place))
          return Sight{.moment = each.first};
      }
      for (const LineTraffic& each : launch.lines) {
        if (each.worst.cost > worst.cost && is_its_line(each.place) &&
            (finding_.buffer.empty() || finding_.buffer == each.memory))
          worst = each.worst;
      }
    }
    return worst.cost == 0 ? std::nullopt : std::optional(Sight{.moment = worst.moment});
  }

  [[nodiscard]] std::optional<Sight> at_command(std::size_t index) const {
    if (is_about_launch() || !has_its_input(*runs_[index])) return std::nullopt;
    for (const CommandQueued& each : events_of<CommandQueued>(runs_[index]->trace)) {
      if (is_its_line(each.place)) return Sight{.command = each.id};
    }
    // Their line may be one that makes a buffer, and no command.
    const bool is_about_transfers =
        finding_.code == Code::redundant_transfer || finding_.code == Code::host_pointer_unsynced;
    return is_about_transfers ? std::optional(Sight{}) : std::nullopt;
  }

  [[nodiscard]] bool is_about_launch() const {
    return finding_.launch &&
           (finding_.code == Code::wrong_result || finding_.code == Code::low_parallelism ||
            finding_.code == Code::private_spill);
  }

  [[nodiscard]] std::optional<Sight> at_launch(std::size_t index) const {
    const Outcome& run = *runs_[index];
    if (!is_about_launch() ||
        (finding_.code == Code::wrong_result ? run.is_right() : !has_its_input(run)))
      return std::nullopt;
    const int line = finding_.code == Code::private_spill ? finding_.place.line : 0;
    std::optional<Sight> found;
    for (const Launch& each : events_of<Launch>(run.trace)) {
      if (each.kernel == finding_.kernel() && (!found || each.number == finding_.launch->number))
        found = Sight{.moment = {.launch = each.number, .line = line}};
    }
    return found;
  }

  const Finding& finding_;
  const Evidence& evidence_;
  std::vector<const Outcome*> runs_;
};

}  // namespace

std::vector<const Outcome*> simulated_runs(const Evidence& evidence) {
  std::vector<const Outcome*> runs;
  for (const SimulatedCase& each : evidence.safety) runs.push_back(&each.run);
  if (evidence.traffic) runs.push_back(&*evidence.traffic);
  return runs;
}

std::vector<Sight> sights_of(const Report& report, const Evidence& evidence) {
  std::vector<Sight> sights;
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    if (const std::optional<Sight> sight = Search(report.findings[i], evidence).sight())
      sights.emplace_back(*sight).finding = i;
  }
  return sights;
}

}  // namespace cltutor
