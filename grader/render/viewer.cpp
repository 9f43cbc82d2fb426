#include "render/viewer.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

std::string compact(const OrderedJson& json) {
  // Within a page, no text of a user's may look like the end of its element.
  return replace_all(json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace), "<",
                     "\\u003c");
}

OrderedJson run_json(const Outcome& run, bool with_launches) {
  constexpr std::size_t most_launches = 5000;
  OrderedJson launches = OrderedJson::array();
  for (const Message& event : run.trace) {
    const auto* const each = std::get_if<Launch>(&event);
    if (each == nullptr || !with_launches || launches.size() == most_launches) continue;
    launches.push_back({{"number", each->number},
                        {"kernel", each->kernel},
                        {"global", extent_of(*each, each->global)},
                        {"local", extent_of(*each, each->local)}});
  }
  std::vector<std::size_t> sizes;
  for (const Size& each : run.given.sizes) sizes.push_back(each.value);
  std::string title = run.is_whole_program() ? "the program" : describe(run.given.sizes);
  if (run.given.mode == Mode::traffic) title += " (counted)";
  return {{"title", title},
          {"device", name_in(device_class_names, run.persona.device_class)},
          {"sizes", sizes},
          {"launches", launches}};
}

OrderedJson sight_json(const Sight& sight, const Report& report, const View& view) {
  const Finding& finding = report.findings.at(sight.finding);
  return {{"finding", sight.finding},
          {"code", name_of(finding.code)},
          {"place", mention(finding.place)},
          {"message", message_of(finding, report.exercise, view)},
          {"run", sight.run},
          {"launch", sight.moment.launch},
          {"group", sight.moment.group},
          {"command", sight.command},
          {"should_follow", sight.should_follow}};
}

OrderedJson overview(const Report& report, const Evidence& evidence, std::span<const Sight> sights,
                     const View& view, bool with_launches) {
  OrderedJson json{{"sources", report.sources},
                   {"runs", OrderedJson::array()},
                   {"sights", OrderedJson::array()}};
  for (const Outcome* const run : simulated_runs(evidence))
    json["runs"].push_back(run_json(*run, with_launches));
  for (const Sight& each : sights) json["sights"].push_back(sight_json(each, report, view));
  return json;
}

}  // namespace

OrderedJson overview_json(const Report& report, const Evidence& evidence,
                          std::span<const Sight> sights, const View& view) {
  return overview(report, evidence, sights, view, true);
}

OrderedJson footage_json(const Footage& footage) {
  OrderedJson commands = OrderedJson::array();
  for (const ScheduledCommand& each : footage.commands) {
    const CommandQueued& queued = each.queued;
    commands.push_back({{"id", queued.id},
                        {"number", each.number},
                        {"role", name_in(role_names, queued.role)},
                        {"subject", queued.role == Role::kernel ? each.kernel : queued.argument},
                        {"bytes", queued.bytes},
                        {"launch", each.launch},
                        {"queue", queued.queue},
                        {"out_of_order", queued.out_of_order},
                        {"follows", queued.follows},
                        {"enqueued_at", each.enqueued_at},
                        {"start", each.start},
                        {"end", each.end},
                        {"is_waited_for", each.is_waited_for || queued.blocking},
                        {"file", queued.place.file},
                        {"line", queued.place.line}});
  }
  return {{"commands", commands},
          {"commands_left_out", footage.commands_left_out},
          {"recording", footage.recording}};
}

EmbeddedViewer embed_viewer(const Report& report, const Evidence& evidence, const View& view,
                            const std::function<Footage(const Sight&)>& footage_of,
                            std::size_t bytes) {
  constexpr std::size_t most_tried = 8;
  const std::vector<Sight> all = sights_of(report, evidence);
  if (all.empty()) return {};
  EmbeddedViewer viewer{.style = read_file(view.workbench / "viewer.css"),
                        .script = read_file(view.workbench / "built/report.js")};
  std::size_t used = viewer.style.size() + viewer.script.size() +
                     compact(overview(report, evidence, all, view, false)).size();
  std::vector<Sight> kept;
  std::vector<std::string> footages;
  for (const Sight& sight : std::span(all).first(std::min(all.size(), most_tried))) {
    Footage footage;
    try {
      footage = footage_of(sight);
    } catch (const Error&) {
      continue;  // The verdict stands without its picture.
    }
    std::string json = compact(footage_json(footage));
    if ((sight.moment.launch != 0 && footage.recording.empty()) || used + json.size() > bytes)
      continue;
    used += json.size();
    kept.push_back(sight);
    footages.push_back(std::move(json));
    viewer.findings.push_back(sight.finding);
  }
  if (kept.empty()) return {};
  viewer.data =
      fmt::format(R"({{"overview":{},"footages":[{}]}})",
                  compact(overview(report, evidence, kept, view, false)), join(footages, ","));
  return viewer;
}

}  // namespace cltutor
