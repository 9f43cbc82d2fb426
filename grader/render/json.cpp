// Each `members` names the keys of one type, once for writing and reading. A key that is only
// `shown` follows from the others, and is not read.
#include "render/json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "render/wording.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

constexpr int report_format = 1;

template <typename Enum>
constexpr std::span<const std::string_view> names_of() {
  if constexpr (std::is_same_v<Enum, Code>) return code_names;
  if constexpr (std::is_same_v<Enum, Severity>) return severity_names;
  if constexpr (std::is_same_v<Enum, Stage>) return stage_names;
  if constexpr (std::is_same_v<Enum, Status>) return status_names;
  if constexpr (std::is_same_v<Enum, Skip>) return skip_names;
  if constexpr (std::is_same_v<Enum, Verdict>) return verdict_names;
  if constexpr (std::is_same_v<Enum, DeviceClass>) return device_class_names;
  if constexpr (std::is_same_v<Enum, Space>) return space_names;
  if constexpr (std::is_same_v<Enum, Access>) return access_names;
  if constexpr (std::is_same_v<Enum, Activity::Kind>) return activity_names;
  if constexpr (std::is_same_v<Enum, CostPart::Kind>) return cost_part_names;
  if constexpr (std::is_same_v<Enum, Shape::Kind>) return shape_names;
  if constexpr (std::is_same_v<Enum, Shape::Clock>) return clock_names;
}

struct Writer {
  const Report& report;
  const View& view;
  OrderedJson json = OrderedJson::object();

  template <typename T>
  [[nodiscard]] OrderedJson value(const T& x) const;
  void operator()(const std::string& key, const auto& x) { json[key] = value(x); }
  void shown(const char* key, const auto& x) { (*this)(key, x); }
  /// Left out where it has its default.
  template <typename T>
  void maybe(const std::string& key, const T& x) {
    if (OrderedJson own = value(x); own != value(T{})) json[key] = std::move(own);
  }
  void count(const char* key, double x) { (*this)(key, std::round(x)); }
};

struct Reader {
  const OrderedJson& json;

  template <typename T>
  static void value(const OrderedJson& from, T& x);
  void operator()(const std::string& key, auto& x) const {
    if (!json.contains(key)) throw Error("the key `{}` is missing", key);
    value(json[key], x);
  }
  void shown(const char* /*key*/, const auto& /*x*/) const {}
  void maybe(const std::string& key, auto& x) const {
    if (json.contains(key)) (*this)(key, x);
  }
  void count(const char* key, double& x) const { maybe(key, x); }
};

template <typename Io>
constexpr bool is_reader = std::is_same_v<Io, Reader>;

void members(auto& io, Location& x) {
  io("file", x.file);
  io("line", x.line);
  io.maybe("column", x.column);
}
void members(auto& io, Place& x) {
  io("file", x.file);
  io("line", x.line);
  io.maybe("column", x.column);
  io.maybe("kernel_line", x.kernel_line);
  io.maybe("kernel_text", x.kernel_text);
  io.maybe("caller", x.caller);
}
void members(auto& io, Remark& x) {
  io("topic", x.topic);
  io.maybe("figures", x.figures);
  io.maybe("here", x.here);
  io.maybe("there", x.there);
}
void members(auto& io, Launch& x) {
  io("kernel", x.kernel);
  members(io, x.place);
  io("dimensions", x.dimensions);
  io("global", x.global);
  io("local", x.local);
  io("local_given", x.local_given);
}
void members(auto& io, StandIn& x) {
  io.maybe("name", x.name);
  io.maybe("class", x.kind);
  io.maybe("max_group_size", x.max_group_size);
  io.maybe("kernel_group_size", x.kernel_group_size);
  io.maybe("local_bytes", x.local_bytes);
  io.maybe("constant_bytes", x.constant_bytes);
  io.maybe("sub_group_size", x.sub_group_size);
  io.maybe("runs_groups_backwards", x.runs_groups_backwards);
  io.maybe("lacks", x.lacks);
}
void members(auto& io, Size& x) {
  io("name", x.name);
  io("value", x.value);
}
void members(auto& io, Input& x) {
  io("sizes", x.sizes);
  io.maybe("seed", x.seed);
  io("simulated", x.simulated);
}
void members(auto& io, CellMap& x) {
  io("name", x.name);
  io("columns", x.columns);
  io("is_matrix", x.is_matrix);
  io("cell_rows", x.cell_rows);
  io("cell_columns", x.cell_columns);
  io("rows", x.rows);
}
template <typename Io>
void members(Io& io, Finding& x) {
  io("code", x.code);
  io("severity", x.severity);
  members(io, x.place);
  if constexpr (!is_reader<Io>) {
    io("message", message_of(x, io.report.exercise, io.view));
    io("related", related_to(x));
    io.maybe("kernel", x.kernel());
  }
  io.maybe("launch", x.launch);
  io.maybe("buffer", x.buffer);
  io.maybe("device", x.device);
  io.maybe("input", x.input);
  io.maybe("account", x.account);
  io.maybe("clues", x.clues);
  io.maybe("advice", x.advice);
  io.maybe("also", x.also);
  io.maybe("cells", x.cells);
  io.maybe("hidden", x.is_of_hidden_case);
  if constexpr (is_reader<Io>) {
    // Another version's findings have no remarks, or some that this one has no words for.
    const auto are_known = [](const Remarks& remarks) {
      return std::ranges::all_of(
          remarks, [](const Remark& each) { return all_words().contains(each.topic); });
    };
    if (!x.account.empty() && are_known(x.account) && are_known(x.clues) && are_known(x.advice))
      return;
    x = {.code = x.code,
         .severity = x.severity,
         .place = x.place,
         .account = {{"text.plain", {{"text", io.json.at("message").template get<std::string>()}}}},
         .cells = x.cells,
         .is_of_hidden_case = x.is_of_hidden_case};
  }
}
void members(auto& io, StageReport& x) {
  io("name", x.stage);
  io("status", x.status);
  io(x.status == Status::skipped ? "reason" : "detail", x.detail);
  io.maybe("because_of", x.skip);
}
void members(auto& io, Device& x) {
  io("name", x.name);
  io("class", x.device_class);
  io("driver", x.driver);
}
void members(auto& io, LaneAccess& x) {
  io("lane", x.lane);
  io("address", x.address);
  io("bytes", x.bytes);
}
void members(auto& io, WorstRequest& x) {
  io("cost", x.cost);
  io("first_item", x.first_item);
  io("lanes", x.lanes);
}
void members(auto& io, LineTraffic& x) {
  io("file", x.place.file);
  io("line", x.place.line);
  io("space", x.space);
  io("access", x.access);
  io("array", x.memory);
  io.count("requests", x.requests);
  io.count("lanes", x.lanes);
  io.count("bytes", x.bytes);
  io.count("addresses", x.addresses);
  io.count("collisions", x.collisions);
  const bool is_local = x.space == Space::local;
  io.count(is_local ? "passes" : "sectors", is_local ? x.passes : x.sectors);
  io.count(is_local ? "ideal_passes" : "bytes_used", is_local ? x.ideal_passes : x.bytes_used);
  io.maybe("element", x.element);
  io.maybe("worst", x.worst);
}
void members(auto& io, KernelReport& x) {
  io("name", x.name);
  io("launches", x.launches);
  io("work_items", x.work_items);
  io("group_size", x.group_size);
  io("idle_lanes", x.idle_lanes);
  io.count("barriers", x.barriers);
  io("modelled_seconds", x.modelled_seconds);
  io("lines", x.lines);
  io.maybe("place", x.place);
}
void members(auto& io, Gauge& x) {
  io("budget", x.budget);
  io("figure", x.figure);
  io("limit", x.limit);
}
void members(auto& io, StepReport& x) {
  io("title", x.title);
  io("points", x.points);
  io("reached", x.reached);
}
void members(auto& io, Activity& x) {
  io("kind", x.kind);
  io.maybe("kernel", x.kernel);
  io.maybe("bytes", x.bytes);
  io("seconds", x.seconds);
  io.maybe("place", x.place);
}
void members(auto& io, TrafficReport& x) {
  io.shown("basis", std::string("modelled"));
  io("profile", x.profile.name);
  x.profile = profile_named(x.profile.name);
  io("uploaded_bytes", x.uploaded_bytes);
  io("downloaded_bytes", x.downloaded_bytes);
  io("kernels", x.kernels);
  io("steps", x.steps);
  io.maybe("budgets", x.gauges);
  io.maybe("timeline", x.activities);
}
void members(auto& io, Round& x) {
  io("small", x.small);
  io("large", x.large);
  io("reference_small", x.reference_small);
  io("reference_large", x.reference_large);
}

/// The first reports have a shape's size and baseline only within its claim.
void read_claim(const OrderedJson& json, Shape& shape) {
  const std::vector<std::string> words = split(json.at("claim").get<std::string>(), ' ');
  if (shape.kind == Shape::Kind::linear) shape.vary = words.back();
  if (shape.kind == Shape::Kind::flat) shape.vary = words.at(words.size() - 2);
  if (shape.kind == Shape::Kind::faster) shape.baseline = words.back();
  if (shape.vary.empty()) shape.ratio = json.at("band").at(0);
}

template <typename Io>
void members(Io& io, ShapeFigures& x) {
  constexpr auto statuses = std::to_array<std::string_view>({"pass", "fail", "inconclusive"});
  io("kind", x.shape.kind);
  io("clock", x.shape.clock);
  io.maybe("vary", x.shape.vary);
  io.maybe("baseline", x.shape.baseline);
  io.maybe("ratio", x.shape.ratio);
  if (x.shape.vary.empty() && x.shape.ratio == 0) {
    if constexpr (is_reader<Io>) read_claim(io.json, x.shape);
  }
  io.shown("claim", claim_of(x.shape));
  io.shown("band", std::array{expected_band(x.shape).low,
                              expected_band(x.shape).high});  // An open end is null.
  std::map<std::string, double> probes{{"good", x.good_probe}, {"bad", x.bad_probe}};
  std::string status = x.shown_by_probes ? name_in(statuses, x.verdict.decision) : "not-shown";
  std::array interval{x.verdict.interval.low, x.verdict.interval.high};
  io("probes", probes);
  io("status", status);
  io.maybe("seconds", x.rounds);
  io.maybe("by_processor_time", x.is_by_processor_time);
  if (!x.rounds.empty()) {
    io("small_case", x.small_case);
    io("large_case", x.large_case);
    io("estimate", x.verdict.estimate);
    io("interval", interval);
  }
  std::tie(x.good_probe, x.bad_probe) = std::tie(probes["good"], probes["bad"]);
  x.verdict.interval = {interval[0], interval[1]};
  const auto* const decided = std::ranges::find(statuses, status);
  x.shown_by_probes = decided != statuses.end();
  if (x.shown_by_probes)
    x.verdict.decision = static_cast<ShapeVerdict::Decision>(decided - statuses.begin());
}
void members(auto& io, DeviceLimits& x) {
  io("copy_bytes_per_second", x.copy_bytes_per_second);
  io("transfer_bytes_per_second", x.transfer_bytes_per_second);
  io("launch_seconds", x.launch_seconds);
  io("flops", x.flops);
}
void members(auto& io, RateFigures& x) {
  io("sizes", x.sizes);
  io("flops", x.flops);
  x.peer = matrix_product_peer;
  io.maybe(lower_case(x.peer) + "_flops", x.peer_flops);
}
void members(auto& io, Recorded& x) {
  io("device", x.device);
  io("sizes", x.sizes);
  io("skeleton_seconds", x.skeleton_seconds);
  io("solution_seconds", x.solution_seconds);
}
void members(auto& io, TimingFigures& x) {
  io.shown("basis", std::string("measured"));
  io("machine_was_busy", x.machine_was_busy);
  io("limits", x.limits);
  io("shapes", x.shapes);
  io.maybe("rate", x.rate);
  io.maybe("recorded", x.recorded);
}
void members(auto& io, CostPart& x) {
  io("kind", x.kind);
  io.maybe("kernel", x.kernel);
  io("count", x.count);
  io("seconds", x.seconds);
}
void members(auto& io, CostFigures& x) {
  io("launches", x.launches);
  io("bus_bytes", x.bus_bytes);
  io("global_bytes", x.global_bytes);
  io("seconds", x.seconds);
}
void members(auto& io, ScoreReport& x) {
  io("model_version", x.model_version);
  io("slow_seconds", x.scale.slow_seconds);
  io("fast_seconds", x.scale.fast_seconds);
  io("scored_seconds", x.scored_seconds);
  io("parts", x.cost.parts);
  io("counted", x.cost.total);
  io.maybe("predicted", x.predicted);
  io.maybe("prediction_problem", x.prediction_problem);
  io.maybe("measured_seconds", x.measured_seconds);
}
void members(auto& io, Report& x) {
  io.shown("format", report_format);
  io("exercise", x.exercise);
  io.maybe("lesson", x.lesson);
  io("verdict", x.verdict);
  io("points", x.points);
  io("max_points", x.max_points);
  io.maybe("seed", x.seed);
  io("device", x.device);
  io("stages", x.stages);
  io("findings", x.findings);
  io.maybe("traffic", x.traffic);
  io.maybe("timing", x.timing);
  io.maybe("credits", x.credits);
  io.maybe("score", x.score);
  io.maybe("sources", x.sources);
  io.maybe("picture", x.picture);
}

template <typename T>
OrderedJson Writer::value(const T& x) const {
  if constexpr (std::is_enum_v<T>) {
    return names_of<T>()[static_cast<std::size_t>(x)];
  } else if constexpr (std::is_floating_point_v<T>) {
    // Whole numbers without a ".0", for readers that tell integers from floats.
    return x == std::round(x) && std::abs(x) < 1e15 ? OrderedJson(static_cast<std::int64_t>(x))
                                                    : OrderedJson(x);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string> ||
                       requires { x.key_comp(); }) {
    return x;
  } else if constexpr (std::is_same_v<T, Figures>) {
    OrderedJson figures = OrderedJson::object();
    for (const Figure& each : x)
      figures.emplace(each.name,
                      std::visit([&](const auto& held) { return value(held); }, each.value));
    return figures;
  } else if constexpr (requires { x.has_value(); }) {
    return x ? value(*x) : OrderedJson();
  } else if constexpr (requires { x.begin(); }) {
    OrderedJson list = OrderedJson::array();
    for (const auto& each : x) list.push_back(value(each));
    return list;
  } else {
    Writer inner{report, view};
    T copy = x;
    members(inner, copy);
    return std::move(inner.json);
  }
}

template <typename T>
void Reader::value(const OrderedJson& from, T& x) {
  if constexpr (std::is_enum_v<T>) {
    const auto named = std::ranges::find(names_of<T>(), from.get<std::string>());
    if (named == names_of<T>().end()) throw Error("{} means nothing to this cltutor", from.dump());
    x = static_cast<T>(named - names_of<T>().begin());
  } else if constexpr (std::is_floating_point_v<T>) {
    x = from.is_null() ? NAN : from.get<double>();
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string> ||
                       requires { x.key_comp(); }) {
    if (std::is_integral_v<T> && from.is_number_float())
      throw Error("{} is no whole number", from.dump());
    from.get_to(x);
  } else if constexpr (std::is_same_v<T, Figures>) {
    for (const auto& [name, held] : from.items()) {
      x.push_back(held.is_number() ? Figure(name, held.template get<double>())
                                   : Figure(name, held.template get<std::string>()));
    }
  } else if constexpr (requires { x.has_value(); }) {
    value(from, x.emplace());
  } else if constexpr (requires { x.begin(); }) {
    if (!from.is_array()) throw Error("{} is no list", excerpt(from.dump(), 1));
    if constexpr (requires { x.resize(0); }) x.resize(from.size());
    for (std::size_t i = 0; i < x.size(); ++i) value(from.at(i), x[i]);
  } else {
    Reader inner{from};
    members(inner, x);
  }
}

std::string without_id(const OrderedJson::exception& error) {
  const std::string_view text = error.what();
  return excerpt(std::string(text.substr(text.find("] ") + 2)), 1);
}

}  // namespace

OrderedJson report_json(const Report& report, const View& view) {
  return Writer{report, view}.value(report);
}

Report report_from(const OrderedJson& json) {
  Report report;
  try {
    if (json.at("format") > report_format)
      throw Error("it is from a newer cltutor; update this one");
    Reader::value(json, report);
  } catch (const OrderedJson::exception& error) {
    throw Error("{}", without_id(error));
  }
  const bool starts_with_error = !report.findings.empty() && report.findings.front().is_error();
  if (starts_with_error != (report.verdict == Verdict::fail))
    throw Error("its verdict does not fit its findings");
  return report;
}

std::vector<Report> reports_in(const std::string& text) {
  constexpr int deepest = 64;
  const auto limit_depth = [](int depth, OrderedJson::parse_event_t, const OrderedJson&) {
    if (depth > deepest) throw Error("it is nested more than {} deep", int{deepest});
    return true;
  };
  const OrderedJson json = OrderedJson::parse(text, limit_depth, false);
  if (json.is_discarded()) throw Error("it is not JSON in UTF-8");
  if (!json.contains("grades"))
    return {report_from(json.contains("report") ? json["report"] : json)};
  std::vector<Report> reports;
  for (const OrderedJson& grade : json["grades"]) {
    if (grade.contains("report")) reports.push_back(report_from(grade["report"]));
  }
  if (reports.empty()) throw Error("nothing of this student's was checked");
  return reports;
}

std::string json_text(const OrderedJson& json) {
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace cltutor
