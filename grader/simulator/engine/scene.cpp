#include "simulator/engine/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "base/text.hpp"
#include "simulator/jobs.hpp"

namespace cltutor::simulator {
namespace {

Place place_in(const tracer::Source& source, const Launch& launch, const Site& site) {
  if (site.line == 0) return launch.kernel_place;
  // Any other name comes from an #include, or a #line.
  if (site.file != source_name)
    return {site.file.substr(site.file.starts_with("./") ? 2 : 0), site.line, site.column};
  return source.place_at(site.line, site.column);
}

std::string id_text(const Launch& launch, const std::array<std::uint64_t, 3>& id) {
  if (launch.dimensions == 1) return std::to_string(id[0]);
  return fmt::format("({})", fmt::join(std::span(id).first(launch.dimensions), ", "));
}

/// With the group and the work-item that `Writer::item` stands for.
LaunchMoment moment_of_item(const Launch& launch, std::size_t item) {
  if (item >= launch.items()) return {.launch = launch.number, .group = item - launch.items()};
  std::size_t group = 0;
  std::size_t within = 0;
  std::size_t groups = 1;
  std::size_t items = 1;
  for (std::size_t d = 0; d < 3; item /= launch.global.at(d++)) {
    const std::size_t id = item % launch.global.at(d);
    const std::size_t size = launch.local.at(d);
    group += groups * (id / size);
    within += items * (id % size);
    groups *= launch.groups_along(d);
    items *= std::min(size, launch.global.at(d) - id / size * size);
  }
  return {.launch = launch.number, .group = group, .item = within};
}

std::string access_name(Touch touch) {
  return name_in(access_names, touch == Touch::read || touch == Touch::atomic_read ? Access::load
                               : touch == Touch::write                             ? Access::store
                                                       : Access::atomic);
}

bool is_atomic(Touch touch) {
  return touch != Touch::read && touch != Touch::write;
}

}  // namespace

Place Scene::place_of(const Site& site) const {
  return place_in(*running.source, launch, site);
}

LaunchMoment Scene::moment(std::uint32_t site) const {
  return {launch.number, group, tick, place_of(site).line};
}

LaunchMoment Scene::moment(std::uint32_t site, const Warp& warp, unsigned lane) const {
  LaunchMoment now = moment(site);
  if (!warp.is_copier) now.item = warp.index * bridge().lanes + lane;
  return now;
}

LaunchMoment Scene::moment(const Request& request, unsigned index) const {
  LaunchMoment now = moment(request.site, *request.warp, request.lanes[index]);
  now.cell = cell(*request.array, request.byte_of(index));
  return now;
}

Place Scene::with_text(Place place) const {
  if (!place.file.empty() || place.line <= 0) return place;
  std::string_view text = running.source->text;
  for (int line = 1; line < place.line && !text.empty(); ++line)
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  place.kernel_text = excerpt(trim(text.substr(0, text.find('\n'))), 1);
  return place;
}

std::array<std::uint64_t, 3> Scene::global_id(const Warp& warp, unsigned lane) const {
  std::array<std::uint64_t, 3> id{};
  std::size_t rest = warp.index * bridge().lanes + lane;
  for (std::size_t d = 0; d < id.size(); rest /= uniforms.local_size.at(d++))
    id.at(d) = uniforms.first_id.at(d) + rest % uniforms.local_size.at(d);
  return id;
}

std::string Scene::item(const Warp& warp, unsigned lane) const {
  return warp.is_copier ? "" : id_text(launch, global_id(warp, lane));
}

tracer::Writer Scene::writer(const Warp& warp, unsigned lane, std::uint32_t site) const {
  const std::array id = global_id(warp, lane);
  std::uint64_t linear = 0;
  for (const std::size_t d : {2, 1, 0})
    linear = linear * launch.global.at(d) + id.at(d) - uniforms.offset.at(d);
  return {static_cast<std::uint32_t>(bridge().stores.size()), site,
          warp.is_copier ? launch.items() + group : linear, tick};
}

void Scene::keep_stores() {
  std::vector<BufferRange> ranges;
  for (const Array& each : arrays)
    ranges.push_back({each.storage == nullptr ? 0 : each.storage->id, each.offset, each.bytes});
  bridge().stores.emplace_back([sites = code.sites, source = running.source, launch = launch,
                                offset = uniforms.offset, ranges](const tracer::Writer& writer,
                                                                  int storage, std::size_t byte) {
    const Site& site = sites[writer.site];
    const Place place = place_in(*source, launch, site);
    LaunchMoment moment = moment_of_item(launch, writer.item);
    moment.tick = writer.tick;
    moment.line = place.line;
    const auto array = std::ranges::find_if(ranges, [&](const BufferRange& each) {
      return each.buffer == storage && byte - each.offset < each.bytes;
    });
    if (array != ranges.end())
      moment.cell = {static_cast<std::size_t>(array - ranges.begin()),
                     static_cast<std::int64_t>(byte - array->offset)};
    std::array<std::uint64_t, 3> id{};
    std::size_t rest = writer.item;
    for (std::size_t d = 0; d < id.size(); rest /= launch.global.at(d++))
      id.at(d) = offset.at(d) + rest % launch.global.at(d);
    return Fault{
        .code = Code::wrong_result,
        .weight = Fault::Weight::suspected,
        .statement = {is_atomic(site.touch) ? "wrong.updated" : "wrong.stored",
                      {{"item", rest == 0 ? id_text(launch, id) : ""}, {"writer", launch.kernel}},
                      place},
        .moment = moment};
  });
}

void Scene::report(Fault fault) const {
  if (is_silent) return;
  if (!fault.launch) fault.launch = launch;
  if (fault.moment.launch == 0)
    fault.moment = {launch.number, group, tick, fault.statement.here.line};
  fault.statement.here = with_text(fault.statement.here);
  if (fault.weight != Fault::Weight::clue) bridge().moments.push_back(fault.moment);
  tracer::report(fault);
}

void Scene::report(Code kind, const char* topic, std::uint32_t site, const Figures& figures,
                   const LaunchMoment& when) {
  if (is_first(kind, site))
    report({.code = kind, .statement = {topic, figures, place_of(site)}, .moment = when});
}

void Scene::clue(Remark remark) const {
  report(
      {.code = Code::wrong_result, .weight = Fault::Weight::clue, .statement = std::move(remark)});
}

void Scene::doubt(const char* topic, std::uint32_t site, const Figures& figures) {
  if (!is_first(Code::wrong_result, site)) return;
  const Remark remark{topic, figures, place_of(site)};
  // In an exercise, the answer shows whether it mattered.
  bridge().rules.mode == Mode::inspect
      ? report(
            {.code = Code::undefined_operation, .weight = Fault::Weight::note, .statement = remark})
      : clue(remark);
}

Origin Scene::new_origin(std::uint32_t site, const LaunchMoment& read, const char* topic,
                         const std::string& name, std::int64_t index) {
  Origin& origin = origins_[site];
  if (origin != defined) return origin;
  const Fault fault{.code = Code::uninitialized_read,
                    .statement = {topic, {{"index", index}}, place_of(site)},
                    .buffer = name,
                    .launch = launch,
                    .moment = read};
  if (!is_silent) bridge().moments.push_back(read);
  std::vector<Fault>& all = bridge().origins;
  all.resize(std::max<std::size_t>(all.size(), never_written + 1));
  // Numbers are few, so the launches of one kernel share theirs, and the last stands for all the
  // rest.
  const auto known = std::ranges::find_if(all, [&](const Fault& each) {
    return each.statement.here == fault.statement.here && each.buffer == name && each.launch &&
           each.launch->kernel == launch.kernel;
  });
  constexpr std::size_t last = std::numeric_limits<Origin>::max();
  origin = static_cast<Origin>(std::min<std::size_t>(known - all.begin(), last));
  if (origin == all.size()) all.emplace_back();
  all[origin] =
      origin < last ? fault : Fault{.code = fault.code, .statement = {"undefined.somewhere"}};
  return origin;
}

void Scene::report_use(Origin origin, std::uint32_t site, const char* use) {
  if (!is_first(Code::uninitialized_read, site, origin)) return;
  Fault fault = origin > never_written && origin < bridge().origins.size()
                    ? bridge().origins[origin]
                    : Fault{.code = Code::uninitialized_read, .statement = {"undefined.somewhere"}};
  fault.statement.there = place_of(site);
  if (fault.statement.here.line == 0) fault.statement.here = fault.statement.there;
  fault.statement.figures.emplace_back("use", use);
  report(fault);
}

/// Only a later work-item of a last group can lie past the end of a range that was rounded up.
bool Scene::may_be_spare(const Warp& warp, unsigned lane) const {
  const std::array id = global_id(warp, lane);
  for (unsigned d = 0; !warp.is_copier && launch.local_given && d < launch.dimensions; ++d) {
    if (id.at(d) > 0 && id.at(d) + launch.local.at(d) >= launch.global.at(d)) return true;
  }
  return false;
}

void Scene::report_out_of_bounds(const Request& request, unsigned lane, const Array* array,
                                 Pointer pointer) {
  if (!is_first(Code::out_of_bounds, request.site)) return;
  Figures figures{{"access", name_in(access_names, request.access)},
                  {"item", item(*request.warp, lane)}};
  LaunchMoment when = moment(request.site, *request.warp, lane);
  if (array == nullptr)
    return report({.code = Code::out_of_bounds,
                   .statement = {"bounds.no_array", figures, place_of(request.site)},
                   .moment = when});
  auto offset = static_cast<std::int64_t>(pointer - array->base);
  const char* const remedy = array->index_at(offset) < -1          ? "bounds.far_below"
                             : offset < 0                          ? "bounds.below"
                             : array->space == AddressSpace::local ? "bounds.local"
                             : array->space == AddressSpace::own   ? "bounds.private"
                             : may_be_spare(*request.warp, lane)   ? "bounds.spare_item"
                                                                   : "bounds.global";
  // A wide access may start inside and end outside: name the first element that is outside.
  const std::size_t count = array->bytes / array->element.bytes;
  if (offset >= 0)
    offset = std::max(offset, static_cast<std::int64_t>(count * array->element.bytes));
  when.cell = cell(*array, offset);
  figures.insert(figures.end(), {{"index", array->index_at(offset)},
                                 {"count", count},
                                 {"element", array->element.name},
                                 {"bytes", array->bytes}});
  report({.code = Code::out_of_bounds,
          .statement = {"bounds.found", figures, place_of(request.site)},
          .advice = {{remedy}},
          .buffer = array->name,
          .moment = when});
}

void Scene::report_flag(const Request& request) {
  if (!is_first(Code::access_flag, request.site)) return;
  report({.code = Code::access_flag,
          .statement = {"kernel.against_flag",
                        {{"access", name_in(access_names, request.access)}},
                        request.array->storage->made,
                        place_of(request.site)},
          .buffer = request.array->name,
          .moment = moment(request, 0)});
}

/// A barrier that stands between two accesses of a loop's body, or 0. If they race all the same, it
/// is from one turn to the next.
std::uint32_t Scene::barrier_within_turn(std::uint32_t upper, std::uint32_t lower) const {
  std::optional<std::uint32_t> upper_block;
  bool is_past_lower = false;
  std::uint32_t barrier = 0;
  for (std::uint32_t index = 0; index < code.blocks.size(); ++index) {
    for (const Step& step : code.blocks[index].steps) {
      if (!upper_block && step.site == upper) upper_block = index;
      is_past_lower |= upper_block && step.site == lower;
      if (upper_block && !is_past_lower && step.op == Op::barrier) barrier = step.site;
    }
    const auto leads_back = [&](std::uint32_t next) { return next <= upper_block; };
    if (is_past_lower && std::ranges::any_of(code.blocks[index].successors, leads_back))
      return barrier;
  }
  return 0;
}

Remark Scene::race_remedy(const Race& race, std::uint32_t upper, std::uint32_t lower,
                          bool is_local) const {
  const Figures fence{{"fence", is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"}};
  const Site& first = code.sites[upper];
  const Site& second = code.sites[lower];
  if (is_atomic(first.touch) && is_atomic(second.touch)) return {"race.narrow_scope"};
  const bool teaches_orders = has_feature(child_setup().features, Feature::ordered_atomics);
  if (race.across_groups) return {teaches_orders ? "race.not_handed_over" : "race.across_groups"};
  if (race.across_barrier) return {"race.wrong_fence", fence};
  if (first.line == second.line) {
    const bool both_write = first.touch == Touch::write && second.touch == Touch::write;
    return {both_write ? "race.same_index" : "race.lost_update", fence};
  }
  const std::uint32_t barrier = barrier_within_turn(upper, lower);
  if (barrier == 0) return {"race.no_barrier", fence};
  return {"race.across_turns", fence, place_of(barrier), place_of(lower)};
}

void Scene::report_race(const Race& race, std::uint32_t site, const Array& array,
                        std::size_t offset, bool is_same_value,
                        const std::vector<std::string>& names, LaunchMoment when) {
  const Site& other = code.sites[race.site];
  when.cell = cell(array, static_cast<std::int64_t>(offset - array.offset));
  when.rival = {other.line, other.column, race.touch != Touch::read, race.across_groups,
                race.across_barrier};
  std::pair upper(race.site, race.touch);
  std::pair lower(site, code.sites[site].touch);
  if (code.sites[upper.first].line > code.sites[lower.first].line) std::swap(upper, lower);
  Fault fault{
      .code = Code::data_race,
      .weight = is_same_value ? Fault::Weight::note : Fault::Weight::error,
      .statement = {is_same_value ? "race.same_value" : "race.found",
                    {{"index", array.index_at(static_cast<std::int64_t>(offset - array.offset))},
                     {"access", access_name(lower.second)},
                     {"other_access", access_name(upper.second)}},
                    place_of(lower.first),
                    place_of(upper.first)},
      .buffer = array.name,
      .moment = when};
  if (!is_same_value) {
    fault.advice = {
        names.size() > 1 && launch.groups() > 1
            ? Remark{"race.aliases", {{"first", names[0]}, {"second", names[1]}}}
            : race_remedy(race, upper.first, lower.first, array.space == AddressSpace::local)};
  }
  report(fault);
}

}  // namespace cltutor::simulator
