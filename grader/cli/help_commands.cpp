#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "execute/run/devices.hpp"
#include "execute/run/prober.hpp"

namespace cltutor::cli {
namespace {

using Tone = Style::Tone;

std::string try_compiler(Context& context, const std::string& /*device*/) {
  const Exercise& exercise = context.course().exercises().front();
  try {
    (void)context.builder().checker(exercise);
    (void)context.builder().runner(exercise, read_submission(exercise.folder, exercise));
  } catch (const CompileFailure& failure) {
    throw Error("it cannot build a skeleton: {}", excerpt(failure.tool.output, 5));
  }
  if (!find_program("addr2line")) throw Error("addr2line is missing: sudo apt install binutils");
  return context.kit().compiler;
}

std::string try_device(Context& context, const std::string& selector) {
  const Device device = context.check_options(selector).device;
  const ProbeSet probes = read_probes(context.kit().root / "kernels/probes.toml");
  Prober(context.kit(), probes, device).time(probes.probe("copy"), 1024);
  return device.name + " runs kernels";
}

std::string try_simulator(Context& context, const std::string& /*device*/) {
  const Kit& kit = context.kit();
  if (const std::string problem = kit.simulator_problem(); !problem.empty()) {
    throw Error(
        "{}, so `safety` and `traffic` are skipped and passes are provisional. Install "
        "Clang with the same version's LLVM headers (scripts/setup does), and "
        "build again.",
        problem);
  }
  const ProbeSet probes = read_probes(kit.root / "kernels/probes.toml");
  Prober(kit, probes, Setup{.simulator = kit.kernel_compiler()})
      .run(probes.probe("copy"), 1024, Mode::traffic);
  return "it compiles kernels with " + kit.clang;
}

std::string try_debugger(Context& /*context*/, const std::string& /*device*/) {
  if (!find_program("gdb")) throw Error("only the option --debug needs it: sudo apt install gdb");
  return "gdb";
}

struct Devices : Plain {
  static int run(Context& context) {
    const std::vector<Device> all = list_devices(context.kit()).devices;
    const std::size_t chosen = choose_device(all, "").index;
    for (const Device& device : all) {
      context.say(fmt::format("{} {}{}\n    {}, {}, {}\n    {}, driver {}\n", device.index,
                              context.style().paint(Tone::bold, device.name),
                              device.index == chosen ? " (the default)" : "",
                              name_in(device_class_names, device.device_class),
                              counted(device.compute_units, "compute unit"),
                              byte_size(static_cast<double>(device.memory_bytes)), device.platform,
                              device.driver));
    }
    return passed;
  }
};

struct Doctor {
  std::string device;

  void declare(Options& options) { options.device(device); }

  int run(Context& context) const {
    struct Part {
      const char* name;
      std::string (*test)(Context&, const std::string&);
      ExitStatus if_missing;
    };
    ExitStatus status = passed;
    for (const Part& part :
         {Part{"compiler", try_compiler, wrong_usage}, Part{"device", try_device, wrong_usage},
          Part{"simulator", try_simulator, incomplete}, Part{"debugger", try_debugger, passed}}) {
      context.show_step(fmt::format("trying the {}", part.name));
      try {
        const std::string found = part.test(context, device);
        context.say(fmt::format("{} {:<10} {}\n", context.style().paint(Tone::good, "ok     "),
                                part.name, found));
      } catch (const Error& error) {
        const Tone tone = part.if_missing == wrong_usage ? Tone::bad : Tone::warning;
        context.say(fmt::format("{} {:<10} {}\n", context.style().paint(tone, "missing"), part.name,
                                error.what()));
        if (status == passed) status = part.if_missing;
      }
    }
    context.say(fmt::format("\nWorkspace: {}\nCache:     {}\n", context.workspace().root().string(),
                            context.kit().cache.string()));
    return status;
  }
};

struct Explain {
  std::string asked;

  void declare(Options& options) { options.app.add_option("CODE", asked); }

  int run(Context& context) const {
    const std::vector<std::string> codes(code_names.begin(), code_names.end());
    if (asked.empty()) {
      context.say(join(codes, "\n") + '\n');
      return passed;
    }
    const std::string code = replace_all(lower_case(trim(asked)), "_", "-");
    if (!code_named(code)) {
      throw Error("there is no finding `{}`. Did you mean `{}`? `cltutor explain` lists them all.",
                  asked, nearest(code, codes));
    }
    for (const std::string& line : lines_of(
             own_invocation().runnable(read_file(context.kit().explanations() / (code + ".md"))))) {
      context.say((line.starts_with("# ") || line.starts_with("## ")
                       ? context.style().paint(Tone::bold, line)
                       : line) +
                  '\n');
    }
    return passed;
  }
};

}  // namespace

void add_help_commands(CommandLine& line) {
  line.add<Devices>("devices", "List the OpenCL devices");
  line.add<Doctor>("doctor", "Say what works here and what is missing");
  line.add<Explain>("explain", "Say what a finding means");
}

}  // namespace cltutor::cli
