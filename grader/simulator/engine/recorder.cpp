#include "simulator/engine/recorder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "simulator/engine/image.hpp"
#include "simulator/engine/request_model.hpp"

namespace cltutor::simulator {
namespace {

/// Of a larger array, the viewer knows only the cells that the group touches.
constexpr std::size_t max_shown_bytes = 16384;
/// Of one lane in one request, as when a large struct is copied.
constexpr std::size_t max_value_bytes = 128;
constexpr std::size_t least_step_bytes = 100;

constexpr auto address_space_names =
    std::to_array<std::string_view>({"private", "global", "constant", "local", "global"});

std::string_view as_text(const std::byte* data, std::size_t bytes) {
  return {reinterpret_cast<const char*>(data), bytes};
}

/// The lanes' values, one after another. One stands for all if they are alike.
std::string packed(std::string_view values, std::size_t width) {
  const bool are_alike = values.substr(width) == values.substr(0, values.size() - width);
  return base64(are_alike ? values.substr(0, width) : values);
}

std::string mask_member(const char* name, Mask lanes) {
  return lanes == 0 ? "" : fmt::format(R"(,"{}":"{:x}")", name, lanes);
}

/// What memory now holds for the request, as two members with these names.
std::string cells_of(const Request& request, const char* name, const char* undefined_name) {
  const Storage& storage = request.storage();
  const std::size_t width = std::min(request.bytes, max_value_bytes);
  std::string values;
  Mask undefined = 0;
  for (unsigned i = 0; i < request.count; ++i) {
    const std::size_t at = request.offsets[i];
    values += as_text(&storage.data[at], width);
    if (!storage.origins.empty() && storage.origins[at] != defined)
      undefined |= bit_of(request.lanes[i]);
  }
  return fmt::format(R"(,"{}":"{}"{})", name, packed(values, width),
                     mask_member(undefined_name, undefined));
}

std::string offsets_of(const Request& request) {
  std::vector<std::int64_t> offsets;
  bool is_even = request.count > 2;
  for (unsigned i = 0; i < request.count; ++i) {
    offsets.push_back(request.byte_of(i));
    is_even &= i < 2 || offsets[i] - offsets[i - 1] == offsets[1] - offsets[0];
  }
  if (!is_even) return fmt::format(R"(,"offsets":[{}])", fmt::join(offsets, ","));
  return fmt::format(R"(,"offsets":[{}],"stride":{})", offsets[0], offsets[1] - offsets[0]);
}

std::string content_of(const Array& array) {
  if (array.storage == nullptr ||
      (array.bytes > max_shown_bytes && array.space != AddressSpace::local))
    return "";
  const Storage& storage = *array.storage;
  std::string holes;  // A bit for each undefined byte.
  std::size_t count = 0;
  for (std::size_t at = 0; at < array.bytes && !storage.origins.empty(); ++at) {
    if (storage.origins[array.offset + at] == defined) continue;
    holes.resize(at / 8 + 1);
    holes.back() = static_cast<char>(holes.back() | 1 << at % 8);
    ++count;
  }
  if (count == array.bytes) return R"(,"is_blank":true)";
  return fmt::format(R"(,"content":"{}","holes":"{}")",
                     base64(as_text(&storage.data[array.offset], array.bytes)), base64(holes));
}

std::string format_of_pixels(const Image& image) {
  switch (image.format.image_channel_data_type) {
    case CL_FLOAT:
      return "f4";
    case CL_HALF_FLOAT:
      return "f2";
    case CL_SIGNED_INT32:
      return "i4";
    case CL_UNSIGNED_INT32:
      return "u4";
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8:
      return "u1";
    default:
      return "";
  }
}

}  // namespace

Recorder::Recorder(const Scene& scene, const Lens& lens, Profile profile)
    : scene_(scene),
      moment_(*lens.moment),
      only_warp_(lens.warp),
      bytes_(lens.bytes),
      profile_(std::move(profile)) {}

bool Recorder::takes(const Warp* warp) {
  if (scene_.group != moment_.group || is_full() ||
      scene_.tick + bytes_ / least_step_bytes < moment_.tick)
    return false;
  // How large the steps are shows only as they come, and the moment itself must fit.
  if (!first_tick_ || (scene_.tick < moment_.tick && steps_.size() > bytes_ / 4 * 3))
    start_afresh();
  return !only_warp_ || warp == nullptr || warp->is_copier || warp->index == *only_warp_;
}

void Recorder::start_afresh() {
  first_tick_ = scene_.tick;
  steps_.clear();
  earlier_.clear();
  contents_.clear();
  for (const Array& each : scene_.arrays) contents_.push_back(content_of(each));
  for (const auto& [key, held] : variables_) {
    if (only_warp_.value_or(key.first) == key.first)
      earlier_ += describe(held, {.index = key.first}, held.assigned);
  }
  for (const auto& [index, where] : warps_) {
    const Warp warp{.index = index};
    if (where.ended != 0) earlier_ += head("end", {}, &warp, where.ended) + "},";
    if (where.waiting != 0) earlier_ += head("wait", {}, &warp, where.waiting) + "},";
  }
}

std::string Recorder::head(std::string_view kind, const Site& site, const Warp* warp,
                           Mask lanes) const {
  const Place place = scene_.place_of(site);
  std::string json =
      fmt::format(R"({{"kind":"{}","tick":{},"line":{})", kind, scene_.tick, place.line);
  if (place.file != scene_.running.source->file) json += R"(,"file":)" + json_string(place.file);
  if (warp != nullptr && !warp->is_copier) json += fmt::format(R"(,"warp":{})", warp->index);
  return json + mask_member("lanes", lanes);
}

void Recorder::look_for_rival(const Request& request) {
  const LaunchMoment::Rival& rival = *moment_.rival;
  const Site& site = scene_.code.sites[request.site];
  const bool is_own_group = scene_.group == moment_.group;
  if (site.line != rival.line || site.column != rival.column ||
      (request.access != Access::load) != rival.writes || is_own_group == rival.across_groups ||
      (is_own_group && scene_.tick > moment_.tick) || moment_.cell->array >= scene_.arrays.size())
    return;
  const Array& array = scene_.arrays[moment_.cell->array];
  if (array.storage != request.array->storage) return;
  for (unsigned i = 0; i < request.count; ++i) {
    const LaunchMoment now = scene_.moment(request, i);
    if (array.offset + moment_.cell->byte - request.offsets[i] >= request.bytes ||
        (is_own_group && now.item == moment_.item))
      continue;
    // A barrier of the sub-group may have ordered a lane of the same warp, but never another.
    const bool is_of_other_warp = request.warp->index != moment_.item.value_or(0) / profile_.lanes;
    if (rivals_[0].is_of_other_warp && !is_of_other_warp) continue;
    rivals_[0] = {
        head(name_in(access_names, request.access), site, request.warp, bit_of(request.lanes[i])) +
            fmt::format(R"(,"group":{},"id":"{}"}})", scene_.group,
                        scene_.item(*request.warp, request.lanes[i])),
        is_of_other_warp};
  }
}

void Recorder::begin(const Request& request) {
  if (moment_.rival && moment_.cell) look_for_rival(request);
  before_.reset();
  // A private array is shown as a variable, so only its changes matter.
  if (!takes(request.warp) || (request.array->storage == nullptr && request.access == Access::load))
    return;
  before_ = request.access == Access::load ? "" : cells_of(request, "before", "undefined_before");
}

std::string Recorder::describe_cost(const Request& request) const {
  if (request.array->storage == nullptr) return "";
  std::vector<LaneAccess> lanes;
  for (unsigned i = 0; i < request.count; ++i)
    lanes.push_back({request.lanes[i], request.offsets[i], request.bytes});
  if (request.array->space == AddressSpace::local) {
    const BankCost cost = bank_cost(lanes, profile_);
    return fmt::format(R"(,"cost":[{},{}])", cost.passes, cost.ideal_passes);
  }
  const GlobalCost cost = global_cost(lanes, profile_);
  return fmt::format(R"(,"cost":[{},{}])", cost.sectors, cost.bytes_used);
}

void Recorder::end(const Request& request) {
  if (!before_) return;
  steps_ += head(name_in(access_names, request.access), scene_.code.sites[request.site],
                 request.warp, request.mask);
  steps_ += fmt::format(R"(,"array":{},"bytes":{}{}{}{}{}}},)",
                        scene_.cell(*request.array, 0).array, request.bytes, offsets_of(request),
                        cells_of(request, "values", "undefined"), *before_, describe_cost(request));
}

void Recorder::refuse(const Request& request, unsigned lane, const Array* array, Pointer pointer) {
  if (!takes(request.warp)) return;
  steps_ += head(name_in(access_names, request.access), scene_.code.sites[request.site],
                 request.warp, bit_of(lane));
  if (array != nullptr) {
    steps_ += fmt::format(R"(,"array":{},"offsets":[{}])", scene_.cell(*array, 0).array,
                          static_cast<std::int64_t>(pointer - array->base));
  }
  steps_ += fmt::format(R"(,"bytes":{},"is_refused":true}},)", request.bytes);
}

std::string Recorder::describe(const Held& held, const Warp& warp, Mask lanes) const {
  std::string values;
  for (const unsigned lane : LanesIn{lanes})
    values.append(held.bytes, lane * held.width, held.width);
  return head("assign", held.last->site, &warp, lanes) +
         fmt::format(R"(,"variable":{},"bytes":{},"values":"{}"{}}},)", held.last->variable,
                     held.width, packed(values, held.width),
                     mask_member("undefined", held.undefined & lanes));
}

void Recorder::assign(const Step& step, const Warp& warp, Mask lanes) {
  if (scene_.group != moment_.group) return;
  const bool is_taken = takes(&warp);
  const Assignment& assignment = scene_.code.assignments[step.bytes];
  const Values given = warp[step.operands[0]];
  Held& held = variables_[{warp.index, assignment.variable}];
  held.last = &assignment;
  held.width = given.components * given.component_bytes;
  held.bytes.resize(max_lanes * held.width);
  held.assigned |= lanes;
  held.undefined &= ~lanes;
  for (const unsigned lane : LanesIn{lanes}) {
    std::memcpy(&held.bytes[lane * held.width], given.at(lane), held.width);
    if (given.origin(lane) != defined) held.undefined |= bit_of(lane);
  }
  if (is_taken) steps_ += describe(held, warp, lanes);
}

void Recorder::leave(const Block& block, const Warp& warp, Mask lanes, Mask taken) {
  if (scene_.group != moment_.group) return;
  const bool is_taken = takes(&warp);
  const auto add = [&](const char* kind, std::uint32_t site, const std::string& more = "") {
    if (is_taken) steps_ += head(kind, scene_.code.sites[site], &warp, lanes) + more + "},";
  };
  if (!block.steps.empty() && waits_for_group(block.steps.back().op)) {
    warps_[warp.index].waiting |= lanes;
    add("wait", block.steps.back().site);
  } else if (block.successors.empty()) {
    warps_[warp.index].ended |= lanes;
    add("end", block.site);
  } else if (block.choice.stride != 0) {
    add("switch", block.site);
  } else if (block.successors.size() == 2) {
    add("branch", block.site, mask_member("taken", taken));
  } else if (scene_.tick == moment_.tick) {
    add("jump", block.site);
  }
}

void Recorder::meet(std::uint32_t site) {
  if (scene_.group != moment_.group) return;
  if (takes(nullptr)) steps_ += head("meet", scene_.code.sites[site], nullptr, 0) + "},";
  for (auto& [index, where] : warps_) where.waiting = 0;
  if (scene_.tick < moment_.tick && !rivals_[0].json.empty())
    rivals_[1] = std::exchange(rivals_[0], {});
}

std::string Recorder::describe_arrays() const {
  std::vector<std::string> all;
  for (const Array& each : scene_.arrays) {
    const Image* const image = each.image;
    const bool has_rows = image != nullptr && image->dimensions > 1;
    all.push_back(fmt::format(
        R"({{"name":{},"space":"{}","element":{},"element_bytes":{},"format":"{}","bytes":{},)"
        R"("in_row":{},"address":"{:x}","start":{}{}}})",
        json_string(each.name), name_in(address_space_names, each.space),
        json_string(each.element.name), each.element.bytes,
        image != nullptr ? format_of_pixels(*image) : each.element.format, each.bytes,
        has_rows ? image->pitches[1] / image->pixel_bytes : each.element.in_row, each.base,
        each.offset, contents_.at(all.size())));
  }
  return join(all, ",");
}

Recording Recorder::finish(bool group_has_ended, std::span<const std::int64_t> numbers) {
  Recording recording{moment_, scene_.launch.kernel};
  if (!first_tick_) return recording;
  std::map<std::uint32_t, std::string> named;
  for (const Assignment& each : scene_.code.assignments) {
    const auto lines = [&](const std::array<int, 2>& ends) {
      return fmt::format("[{},{}]", scene_.place_of({each.site.file, ends[0]}).line,
                         scene_.place_of({each.site.file, ends[1]}).line);
    };
    named[each.variable] =
        fmt::format(R"("{}":{{"name":{},"format":"{}","scope":{},"function":{}}},)", each.variable,
                    json_string(each.name), each.format, lines(each.scope), lines(each.function));
  }
  std::string variables;
  for (const auto& [number, json] : named) variables += json;
  const auto inner = [](std::string_view list) { return list.substr(0, list.size() - 1); };
  const auto three = [](const auto& sizes) { return fmt::join(std::span(sizes).first(3), ","); };

  std::string focus = fmt::format(R"("tick":{},"line":{})", moment_.tick, moment_.line);
  if (moment_.item) focus += fmt::format(R"(,"item":{})", *moment_.item);
  if (const auto& cell = moment_.cell)
    focus += fmt::format(R"(,"cell":{{"array":{},"byte":{}}})", cell->array, cell->byte);
  const bool is_earlier =
      moment_.rival && moment_.rival->across_barrier && !rivals_[1].json.empty();
  const std::string& rival = rivals_[is_earlier || rivals_[0].json.empty() ? 1 : 0].json;
  if (!rival.empty()) focus += R"(,"rival":)" + rival;

  const Launch& launch = scene_.launch;
  const Uniforms& uniforms = scene_.uniforms;
  const tracer::Source& source = *scene_.running.source;
  recording.json = fmt::format(
      R"({{"kernel":{},"launch":{},"dimensions":{},"global":[{}],"groups":[{}],"group":{},)"
      R"("local":[{}],"first_id":[{}],"lanes":{},"sector_bytes":{},"banks":{},"only_warp":{},)"
      R"("file":{},"source":{},"numbers":[{}],"arrays":[{}],"variables":{{{}}},"moment":{{{}}},)"
      R"("from_start":{},"to_end":{},"earlier":[{}],"steps":[{}]}})",
      json_string(launch.kernel), launch.number, launch.dimensions, three(launch.global),
      three(uniforms.groups), moment_.group, three(uniforms.local_size), three(uniforms.first_id),
      profile_.lanes, profile_.sector_bytes, profile_.banks,
      only_warp_ ? std::to_string(*only_warp_) : "null", json_string(source.file),
      json_string(source.file.empty() ? source.text : ""), fmt::join(numbers, ","),
      describe_arrays(), inner(variables), focus, *first_tick_ <= 1, group_has_ended && !is_full(),
      inner(earlier_), inner(steps_));
  return recording;
}

}  // namespace cltutor::simulator
