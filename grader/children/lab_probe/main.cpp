// cltutor-lab-probe LAB DEVICE KERNELS RESULT: measures one lab, and writes its charts as JSON.
// Unlike cltutor-probe it has no tracer in it, whose bookkeeping would be timed with each call.
#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/lab/json.hpp"
#include "children/lab_probe/experiments.hpp"
#include "children/student/devices.hpp"

namespace cltutor::labs {
namespace {

void measure(std::span<char*> words) {
  if (words.size() != 4) throw Error("this program is started by `cltutor lab NAME`");
  const std::map<std::string, std::vector<Chart> (*)(const Bench&)> experiments{
      {"transfers", measure_transfers},   {"stride", measure_stride},
      {"banks", measure_banks},           {"spaces", measure_spaces},
      {"group-size", measure_group_size}, {"roofline", measure_roofline},
      {"break-even", measure_break_even}};
  const Bench bench(runner::all_devices().at(std::stoul(words[1])), read_file(words[2]));
  write_file(words[3], to_json({.lab = words[0], .charts = experiments.at(words[0])(bench)}));
}

}  // namespace
}  // namespace cltutor::labs

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  try {
    cltutor::labs::measure(std::span(words, count).subspan(1));
    return 0;
  } catch (const cl::BuildError& error) {
    for (const auto& [device, log] : error.getBuildLog()) {
      fmt::print(stderr, "The kernels do not build:\n{}\n", log);
    }
  } catch (const cl::Error& error) {
    fmt::print(stderr, "{} returned {}\n", error.what(), error.err());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}
