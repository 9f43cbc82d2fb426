#include "workbench/results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "render/wording.hpp"
#include "render/words.hpp"

namespace cltutor::workbench {

OrderedJson findings_json(const Findings& findings, const std::string& exercise, const View& view) {
  OrderedJson all = OrderedJson::array();
  for (const Finding& each : findings) {
    OrderedJson related = OrderedJson::array();
    for (const Location& other : related_to(each))
      related.push_back({{"file", other.file}, {"line", other.line}});
    all.push_back({{"code", name_of(each.code)},
                   {"severity", name_in(severity_names, each.severity)},
                   {"file", each.place.file},
                   {"line", each.place.line},
                   {"message", message_of(each, exercise, view)},
                   {"related", related}});
  }
  return all;
}

OrderedJson stage_json(Stage stage, std::string_view status, const std::string& detail) {
  return {{"name", name_in(stage_names, stage)}, {"status", status}, {"detail", detail}};
}

OrderedJson results_json(const Report& report, const View& view) {
  OrderedJson stages = OrderedJson::array();
  for (const StageReport& each : report.stages)
    stages.push_back(stage_json(each.stage, name_in(status_names, each.status), each.detail));
  return {{"verdict", name_in(verdict_names, report.verdict)},
          {"points", report.points},
          {"max_points", report.max_points},
          {"setting", describe_setting(report)},
          {"stages", stages},
          {"findings", findings_json(report.findings, report.exercise, view)},
          {"sources", report.sources},
          {"picture", report.picture}};
}

OrderedJson counts_json(const TrafficReport& traffic) {
  std::vector<LineTraffic> lines;
  double launches = 0;
  double barriers = 0;
  double seconds = 0;
  double idle = 0;
  for (const KernelReport& each : traffic.kernels) {
    lines.insert(lines.end(), each.lines.begin(), each.lines.end());
    launches += static_cast<double>(each.launches);
    barriers += each.barriers;
    seconds += each.modelled_seconds;
    idle = std::max(idle, each.idle_lanes);
  }
  const auto sum = [&](Space space, double LineTraffic::*count) {
    return total(lines, space, Access::load, count) + total(lines, space, Access::store, count);
  };
  const double moved =
      sum(Space::global, &LineTraffic::sectors) * static_cast<double>(traffic.profile.sector_bytes);
  const double wasted =
      moved == 0 ? 0 : std::max(0.0, 1 - sum(Space::global, &LineTraffic::bytes_used) / moved);

  OrderedJson rows = OrderedJson::array();
  const auto add = [&](const char* title, double value, const std::string& text = "") {
    rows.push_back({{"title", title}, {"value", value}, {"text", text}});
  };
  add("Sectors loaded", total(lines, Space::global, Access::load, &LineTraffic::sectors));
  add("Sectors stored", total(lines, Space::global, Access::store, &LineTraffic::sectors));
  add("Bytes moved in vain", wasted, fmt::format("{:.0f}%", 100 * wasted));
  add("Passes through the banks", sum(Space::local, &LineTraffic::passes));
  add("Constant addresses", sum(Space::constant, &LineTraffic::addresses));
  add("Global atomics", total(lines, Space::global, Access::atomic, &LineTraffic::lanes));
  add("Barriers", barriers);
  add("Idle lanes, in the worst kernel", idle, fmt::format("{:.0f}%", 100 * idle));
  add("Launches", launches);
  add("To the device", traffic.uploaded_bytes, byte_size(traffic.uploaded_bytes));
  add("To the host", traffic.downloaded_bytes, byte_size(traffic.downloaded_bytes));
  add("Time of the kernels", seconds, duration(seconds));
  return rows;
}

std::shared_ptr<const Viewable> make_viewable(const Report& report, const Evidence& evidence,
                                              decltype(Viewable::footage) footage) {
  return std::make_shared<const Viewable>(
      Viewable{report, &evidence, sights_of(report, evidence), std::move(footage)});
}

}  // namespace cltutor::workbench
