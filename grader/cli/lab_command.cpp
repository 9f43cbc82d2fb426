#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/lab/json.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "execute/run/devices.hpp"
#include "labs/catalogue.hpp"
#include "labs/measure.hpp"
#include "labs/recorded.hpp"
#include "labs/render.hpp"

namespace cltutor::cli {
namespace {

int list_labs(Context& context) {
  for (const labs::Experiment& experiment : labs::experiments()) {
    context.say(fmt::format("{:<12}{}\n", experiment.name, experiment.question));
  }
  context.say(fmt::format("\nRun one with: {}\n", own_invocation().command("lab NAME")));
  return passed;
}

struct LabCommand {
  std::string lab;
  std::string device;
  std::string json;
  std::string csv;
  std::string html;
  std::string plots;
  bool record = false;

  void declare(Options& options) {
    options.device(device);
    options.json(json);
    options.app.add_option("NAME", lab, "The lab; without it, they are listed");
    options.output("--csv", csv, {Format::csv},
                   "Write CSV to this file, or with - to standard output");
    options.output("--html", html, {Format::html}, "Write a page with plots to this file");
    options.app.add_flag("--record", record, "Store the result under labs/recorded/");
    options.app
        .add_option("--plots", plots, "Measure nothing; draw the recorded results into this folder")
        ->excludes("--record", "--html", "--csv", "--json");
  }

  int run(Context& context) const {
    if (lab.empty() && (record || !(json + csv + html).empty()))
      throw Error("say which lab to run; `cltutor lab` lists them");
    if (lab.empty()) return list_labs(context);
    const labs::Experiment& experiment = labs::experiment_named(lab);
    if (!plots.empty()) {
      const auto warn = [&](const std::string& text) { context.warn(text); };
      const std::vector<labs::Result> recorded =
          labs::read_recorded(context.kit().root, experiment.name, warn);
      for (const auto& [name, svg] : labs::recorded_plots(recorded)) {
        write_file(fs::path(plots) / name, svg);
        context.say(shown_path(fs::path(plots) / name) + '\n');
      }
      return passed;
    }
    const Kit& kit = context.kit();
    const Device chosen = choose_device(list_devices(kit).devices, device);
    context.show_step(fmt::format("measuring {} on {}", experiment.name, chosen.name));
    labs::Result result = labs::measure(kit, experiment.name, chosen);
    context.show_step("");
    // What repeats the measurement, on any machine. The names of output files are no part of that.
    result.command = "cltutor lab " + lab +
                     (device.empty() ? "" : " --device " + shell_quote(device)) +
                     (record ? " --record" : "");

    std::vector<labs::Result> recorded = labs::read_recorded(
        kit.root, experiment.name, [&](const std::string& text) { context.warn(text); });
    const fs::path own_file = labs::recorded_file(kit.root, result);
    if (record) {  // This run replaces the one of the same device.
      std::erase_if(recorded, [&](const labs::Result& old) {
        return labs::recorded_file(kit.root, old) == own_file;
      });
    }
    experiment.conclude(result, recorded);

    context.say(labs::to_terminal(result, recorded, context.style()));
    if (record) {
      write_file(own_file, labs::to_json(result));
      context.say(fmt::format("\nRecorded in {}\n", shown_path(own_file)));
    }
    deliver(json, labs::to_json(result));
    deliver(csv, labs::to_csv(result));
    deliver(html, labs::to_html(result, recorded));
    return passed;
  }
};

}  // namespace

void add_lab_command(CommandLine& line) {
  line.add<LabCommand>("lab", "Run an experiment on a device");
}

}  // namespace cltutor::cli
