#include <fmt/format.h>

#include "labs/render.hpp"
#include "labs/svg.hpp"

namespace cltutor::labs {

std::map<std::string, std::string> recorded_plots(std::span<const Result> recorded) {
  std::map<std::string, std::string> files;
  for (std::size_t first = 0; first < recorded.size(); ++first) {
    for (const Chart& chart : recorded[first].charts) {
      const std::string name = fmt::format("{}-{}.svg", recorded[first].lab, chart.id);
      if (files.contains(name)) continue;
      Comparison comparison = compare(chart, recorded.subspan(first + 1));
      auto panel = comparison.panels.begin();
      for (const Result& result : recorded.subspan(first)) {
        const Chart* const own = result.find(chart.id);
        if (panel == comparison.panels.end() || own == nullptr || *own != panel->chart) continue;
        const LabDevice& device = result.device;
        panel++->caption = device.device_class == DeviceClass::cpu
                               ? fmt::format("CPU: {} {}", device.platform, device.driver)
                               : device.name;
      }
      files[name] = svg_file(comparison);
    }
  }
  return files;
}

}  // namespace cltutor::labs
