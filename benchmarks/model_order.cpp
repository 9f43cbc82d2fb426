// Holds the memory model against a GPU, in two steps that may run on different machines:
//   model-order measure PAIRS.toml > times.tsv    needs the GPU
//   model-order compare PAIRS.toml times.tsv      prints a table for docs/memory-model.md
#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "base/error.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "execute/run/devices.hpp"
#include "execute/run/prober.hpp"
#include "verdict/cost_model.hpp"
#include "verdict/traffic_totals.hpp"

namespace cltutor {
namespace {

constexpr std::size_t elements = std::size_t{1} << 25;  // 128 MiB, beyond any GPU's cache.
constexpr std::size_t simulated_share = 16;  // The time beyond the launch grows with the size.
constexpr int rounds = 9;
constexpr double tie = 1.1;

void measure(const Kit& kit, const ProbeSet& pairs) {
  const Device device = choose_device(list_devices(kit).devices, "gpu");
  Prober prober(kit, pairs, device);
  fmt::print("# model-order measure, on {} with driver {}: median seconds before and after\n",
             device.name, device.driver);
  for (const auto& [key, pair] : pairs.effects) {
    std::vector<double> before;
    std::vector<double> after;
    for (int round = 0; round <= rounds; ++round) {
      const double bad = prober.time(pair.bad, elements).kernel_seconds;
      const double good = prober.time(pair.good, elements).kernel_seconds;
      if (round == 0) continue;
      before.push_back(bad);
      after.push_back(good);
    }
    fmt::print("{}\t{:.4e}\t{:.4e}\n", pair.about, median(before), median(after));
  }
}

/// Returns whether the model never prefers a form that ran more than 10% slower.
bool compare(const Kit& kit, const ProbeSet& pairs, const fs::path& times) {
  std::map<std::string, double> measured;
  for (const std::string& line : lines_of(read_file(times))) {
    const std::vector<std::string> cells = split(line, '\t');
    if (cells.size() == 3) measured[cells[0]] = std::stod(cells[1]) / std::stod(cells[2]);
  }
  Prober prober(kit, pairs, Setup{.simulator = kit.kernel_compiler()});
  const auto model = [&](const Probe& probe) {
    const Outcome run = prober.run(probe, elements / simulated_share, Mode::traffic);
    return launch_seconds +
           simulated_share *
               (add_up_traffic(run.trace, {}).at(0).modelled_seconds - launch_seconds);
  };
  bool holds = true;
  fmt::print("| Change | Modelled speed-up | Measured speed-up | |\n|---|---|---|---|\n");
  for (const auto& [key, pair] : pairs.effects) {
    if (!measured.contains(pair.about))
      throw Error("{} has no row for {}", times.string(), pair.about);
    const double real = measured[pair.about];
    const double modelled = model(pair.bad) / model(pair.good);
    const bool is_wrong = (modelled > 1 && real < 1 / tie) || (modelled < 1 && real > tie);
    const auto side = [](double ratio) { return ratio > tie ? 1 : ratio < 1 / tie ? -1 : 0; };
    holds &= !is_wrong;
    fmt::print("| {} | {:.3g} | {:.3g} | {} |\n", pair.about, modelled, real,
               is_wrong                       ? "**wrong order**"
               : side(modelled) == side(real) ? "agree"
               : side(real) == 0              ? "**the GPU shows no difference**"
                                              : "**the model shows no difference**");
  }
  return holds;
}

}  // namespace
}  // namespace cltutor

int main(int count, char** words) {
  using namespace cltutor;
  try {
    const Kit kit = locate_kit();
    const std::string task = count > 1 ? words[1] : "";
    if (task == "compare" && count == 4)
      return compare(kit, read_probes(fs::absolute(words[2])), words[3]) ? 0 : 1;
    if (task != "measure" || count != 3)
      throw Error("say `measure PAIRS` or `compare PAIRS TIMES`");
    measure(kit, read_probes(fs::absolute(words[2])));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "model-order: %s\n", error.what());
    return 2;
  }
}
