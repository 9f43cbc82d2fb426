// A message is a JSON array: the index of its type, then its fields in the order listed here.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "base/messages/message.hpp"

namespace cltutor {
namespace {

using Json = nlohmann::json;

auto fields(Profile& x) {
  return std::tie(x.name, x.lanes, x.sector_bytes, x.banks, x.units);
}
auto fields(Persona& x) {
  return std::tie(x.device_class, x.compute_units, x.max_group_size, x.local_bytes,
                  x.constant_bytes);
}
auto fields(OutputElement& x) {
  return std::tie(x.argument, x.index);
}
auto fields(LaunchChoice& x) {
  return std::tie(x.kernel, x.first, x.last);
}
auto fields(LaunchMoment::Cell& x) {
  return std::tie(x.array, x.byte);
}
auto fields(LaunchMoment::Rival& x) {
  return std::tie(x.line, x.column, x.writes, x.across_groups, x.across_barrier);
}
auto fields(LaunchMoment& x) {
  return std::tie(x.launch, x.group, x.tick, x.line, x.item, x.cell, x.rival);
}
auto fields(Lens& x) {
  return std::tie(x.moment, x.warp, x.bytes);
}
auto fields(Recording& x) {
  return std::tie(x.moment, x.kernel, x.json);
}
auto fields(Experiment& x) {
  return std::tie(x.kernel, x.options, x.global, x.local, x.arguments);
}
auto fields(ExperimentForm::Field& x) {
  return std::tie(x.name, x.type, x.value);
}
auto fields(ExperimentForm& x) {
  return std::tie(x.kernels, x.kernel, x.fields, x.problem);
}
auto fields(Rules& x) {
  return std::tie(x.mode, x.forgiven, x.watched, x.records_plan, x.launches_before);
}
auto fields(StandIn& x) {
  return std::tie(x.name, x.kind, x.platform, x.compute_units, x.global_bytes, x.max_group_size,
                  x.kernel_group_size, x.max_item_sizes, x.preferred_multiple, x.local_bytes,
                  x.constant_bytes, x.sub_group_size, x.runs_groups_backwards, x.lacks,
                  x.latency_seconds, x.bytes_per_second, x.disturbs_every);
}
auto fields(Setup& x) {
  return std::tie(x.simulator, x.cache, x.persona, x.profile, x.features, x.chosen, x.device,
                  x.kernel_file, x.build_program, x.unoptimised, x.profiling, x.whole_program,
                  x.keeps_signals, x.lens);
}
auto fields(Argument& x) {
  return std::tie(x.name, x.type, x.role, x.element_bytes, x.bytes, x.offset);
}
auto fields(Size& x) {
  return std::tie(x.name, x.value);
}
auto fields(Case& x) {
  return std::tie(x.sizes, x.seed, x.tolerance_share, x.mode, x.picture_file, x.draw, x.sample_file,
                  x.is_recorded);
}
auto fields(Call& x) {
  return std::tie(x.arguments, x.rules, x.stand_ins);
}
auto fields(Returned& x) {
  return std::tie(x.wall_seconds, x.kernel_seconds, x.launches, x.answer_was_uploaded,
                  x.answer_is_in_no_buffer, x.altered_share, x.driver_seconds);
}
auto fields(CellMap& x) {
  return std::tie(x.name, x.columns, x.is_matrix, x.cell_rows, x.cell_columns, x.rows);
}
auto fields(Judged& x) {
  return std::tie(x.passed, x.account, x.output, x.first_wrong, x.wrong_share, x.has_unwritten,
                  x.output_digest, x.refusals, x.cells, x.worst_share, x.right_output);
}
auto fields(Device& x) {
  return std::tie(x.index, x.name, x.platform, x.driver, x.device_class, x.compute_units,
                  x.memory_bytes, x.max_buffer_bytes, x.cache_bytes, x.features);
}
auto fields(Place& x) {
  return std::tie(x.file, x.line, x.column, x.kernel_text, x.frames);
}
auto fields(Remark& x) {
  return std::tie(x.topic, x.figures, x.here, x.there);
}
auto fields(BuildLog& x) {
  return std::tie(x.text, x.source_file, x.lines_before);
}
auto fields(Fault& x) {
  return std::tie(x.code, x.weight, x.statement, x.advice, x.buffer, x.launch, x.moment,
                  x.unordered);
}
auto fields(ApiFailure& x) {
  return std::tie(x.call, x.error, x.details, x.details_name_cause, x.place, x.only_this_device,
                  x.log, x.device);
}
// children/student/last_words.cpp writes this one by hand, since a signal handler cannot allocate.
auto fields(Died& x) {
  return std::tie(x.signal, x.exception, x.opencl_exception, x.place);
}
auto fields(Started& x) {
  return std::tie(x.executable);
}
auto fields(BufferMade& x) {
  return std::tie(x.buffer, x.bytes, x.uses_host_memory, x.argument, x.holds, x.flags, x.is_image,
                  x.place);
}
auto fields(Transfer& x) {
  return std::tie(x.kind, x.buffer, x.bytes, x.in_place, x.source, x.place, x.argument);
}
auto fields(Launch& x) {
  return std::tie(x.kernel, x.dimensions, x.global, x.local, x.local_given, x.may_read, x.may_write,
                  x.arguments, x.on_cpu_stand_in, x.place, x.kernel_place, x.program, x.device,
                  x.local_bytes, x.number);
}
auto fields(BufferRange& x) {
  return std::tie(x.buffer, x.offset, x.bytes);
}
auto fields(CommandQueued& x) {
  return std::tie(x.id, x.role, x.queue, x.out_of_order, x.device, x.blocking, x.follows, x.buffer,
                  x.argument, x.bytes, x.pinned, x.map_flags, x.queued, x.place);
}
auto fields(CommandRan& x) {
  return std::tie(x.id, x.read, x.written, x.submitted, x.start, x.end, x.first_bytes);
}
auto fields(ProgramBuilt& x) {
  return std::tie(x.digest, x.place, x.log);
}
auto fields(Waited& x) {
  return std::tie(x.place);
}
auto fields(LaneAccess& x) {
  return std::tie(x.lane, x.address, x.bytes);
}
auto fields(WorstRequest& x) {
  return std::tie(x.cost, x.first_item, x.lanes, x.moment);
}
auto fields(LineTraffic& x) {
  return std::tie(x.place, x.space, x.access, x.memory, x.argument, x.element, x.requests, x.lanes,
                  x.bytes, x.bytes_used, x.sectors, x.passes, x.ideal_passes, x.addresses,
                  x.collisions, x.stride_bytes, x.onward, x.worst);
}
auto fields(SplitBranch& x) {
  return std::tie(x.place, x.requests, x.split, x.first);
}
auto fields(Spill& x) {
  return std::tie(x.place, x.name, x.bytes);
}
auto fields(LaunchTraffic& x) {
  return std::tie(x.launch, x.working_groups, x.working_items, x.is_cut_short, x.lines, x.branches,
                  x.spills, x.warp_instructions, x.active_lanes, x.present_lanes, x.barriers,
                  x.distinct_bytes_loaded, x.distinct_bytes_stored, x.distinct_constant_bytes,
                  x.busiest_atomic, x.shares_local_memory);
}
auto fields(Simulated& x) {
  return std::tie(x.steps, x.kernel, x.groups_done, x.groups);
}
auto fields(SimulatorGaveUp& x) {
  return std::tie(x.reason);
}
auto fields(PlanProgram& x) {
  return std::tie(x.source, x.options);
}
auto fields(PlanArgument& x) {
  return std::tie(x.buffer, x.offset, x.bytes, x.value);
}
auto fields(PlanLaunch& x) {
  return std::tie(x.program, x.kernel, x.dimensions, x.offset, x.global, x.local, x.arguments);
}
auto fields(PlanStep& x) {
  return std::tie(x.kind, x.target, x.to, x.source, x.from, x.bytes, x.pattern, x.launch);
}
auto fields(Plan& x) {
  return std::tie(x.buffers, x.programs, x.steps, x.first_constant);
}
template <typename T>
std::enable_if_t<std::is_empty_v<T>, std::tuple<>> fields(T& /*unused*/) {
  return {};
}

template <typename T>
constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                          std::is_same_v<T, std::string> || std::is_same_v<T, Draw>;

// How many values each enumeration has, so that no other number becomes one.
constexpr auto last_of(Code /*unused*/) {
  return static_cast<Code>(code_table.size() - 1);
}
constexpr auto last_of(DeviceClass /*unused*/) {
  return DeviceClass::discrete;
}
constexpr auto last_of(Feature /*unused*/) {
  return static_cast<Feature>(feature_names.size() - 1);
}
constexpr auto last_of(Space /*unused*/) {
  return Space::image;
}
constexpr auto last_of(Access /*unused*/) {
  return Access::atomic;
}
constexpr auto last_of(PlanStep::Kind /*unused*/) {
  return PlanStep::Kind::launch;
}

template <typename T>
Json write(T& value) {
  if constexpr (is_plain<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, Figure>) {
    return std::visit(
        [&](const auto& held) {
          return Json::array({value.name, held});
        },
        value.value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? write(*value) : Json();
  } else {
    Json array = Json::array();
    if constexpr (requires { value.begin(); }) {
      for (auto& element : value) array.push_back(write(element));
    } else {
      std::apply([&](auto&... field) { (array.push_back(write(field)), ...); }, fields(value));
    }
    return array;
  }
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (is_plain<T>) {
    // Casting a float that does not fit is undefined, here and wherever a count becomes an integer.
    if (json.is_number_float() && !std::is_floating_point_v<T>) throw std::out_of_range("integer");
    json.get_to(value);
    if constexpr (std::is_floating_point_v<T>) value = std::clamp(value, 0.0, 1e18);
    if constexpr (requires { last_of(value); }) {
      if (value < T{} || value > last_of(value)) throw std::out_of_range("enumeration");
    }
  } else if constexpr (std::is_same_v<T, Figure>) {
    const Json& held = json.at(1);
    value = held.is_number() ? Figure(json.at(0), held.get<double>())
                             : Figure(json.at(0), held.get<std::string>());
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) read(json, value.emplace(typename T::value_type{}));
  } else if constexpr (requires { value.begin(); }) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (std::size_t i = 0; i < value.size(); ++i) read(json.at(i), value[i]);
  } else {
    [[maybe_unused]] std::size_t next = 0;
    std::apply([&](auto&... field) { (read(json.at(next++), field), ...); }, fields(value));
    if constexpr (std::is_same_v<T, Launch>) {
      if (value.group_size() == 0) throw std::out_of_range("group size");
    }
  }
}

template <std::size_t... Index>
std::optional<Message> blank_message(std::size_t index, std::index_sequence<Index...> /*all*/) {
  std::optional<Message> message;
  ((index == Index ? void(message.emplace(std::in_place_index<Index>)) : void()), ...);
  return message;
}

}  // namespace

Message::Message() = default;
Message::Message(const Message& other) = default;
Message::Message(Message&& other) noexcept = default;
Message& Message::operator=(const Message& other) = default;
Message& Message::operator=(Message&& other) noexcept = default;
Message::~Message() = default;

std::string encode(const Message& message) {
  Message copy = message;
  const Json body = std::visit([](auto& value) { return write(value); }, copy);
  return Json::array({message.index(), body}).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Message> decode(std::string_view line) {
  try {
    const Json json = Json::parse(line);
    std::optional<Message> message = blank_message(
        json.at(0).get<std::size_t>(), std::make_index_sequence<std::variant_size_v<AnyMessage>>());
    if (message) std::visit([&](auto& value) { read(json.at(1), value); }, *message);
    return message;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace cltutor
