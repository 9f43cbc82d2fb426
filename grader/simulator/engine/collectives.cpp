// What passes between the work-items of a sub-group or a group, without memory of the kernel's.
#include "simulator/engine/steps.hpp"

namespace cltutor::simulator {
namespace {

struct Member {
  std::size_t id;  ///< In the sub-group or the group.
  Warp* warp;
  unsigned lane;

  [[nodiscard]] Values operand(const Step& step, std::size_t index) const {
    return (*warp)[step.operands[index]];
  }
};

void hand_over(const Step& step, const Member& from, const Member& to) {
  const Values source = from.operand(step, 0);
  const Values result = (*to.warp)[step.result];
  std::copy_n(source.at(from.lane), source.stride, result.at(to.lane));
  for (std::size_t i = 0; i < result.components; ++i)
    result.origins[to.lane * result.components + i] =
        source.origins == nullptr ? defined : source.origins[from.lane * result.components + i];
}

void move_values(Scene& scene, const Step& step, std::span<const Member> members) {
  const auto wanted_by = [&](const Member& each) {
    return step.collective == Collective::broadcast_first ? members.front().id
                                                          : each.operand(step, 1).bits(each.lane);
  };
  for (const Member& each : members) {
    const std::size_t wanted = wanted_by(each);
    if (step.collective == Collective::broadcast && wanted != wanted_by(members.front()))
      scene.report(Code::undefined_operation, "operation.uneven_broadcast", step.site);
    const auto source = std::ranges::lower_bound(members, wanted, {}, &Member::id);
    const bool takes_part = source != members.end() && source->id == wanted;
    hand_over(step, takes_part ? *source : each, each);
    if (takes_part) continue;
    // A GPU tends to hand back the lane's own value, which hides the mistake in a maximum.
    const Values result = (*each.warp)[step.result];
    for (std::size_t i = 0; i < result.stride && !bridge().forgives(Code::uninitialized_read); ++i)
      result.at(each.lane)[i] = poison_byte(i);
    result.set_origin(each.lane,
                      scene.new_origin(step.site, scene.moment(step.site, *each.warp, each.lane),
                                       "undefined.lane", "", static_cast<std::int64_t>(wanted)));
  }
}

void fold_values(const Step& step, std::span<const Member> members) {
  const Member& first = members.front();
  const bool is_ballot = step.collective == Collective::ballot;
  std::uint64_t sum = is_ballot ? 0 : first.operand(step, 2).bits(first.lane);
  Origin origin = defined;
  const auto give = [&](const Member& each) {
    (*each.warp)[step.result].set(each.lane, sum, origin);
  };
  for (const Member& each : members) {
    if (step.collective == Collective::scan_exclusive) give(each);
    const Values value = each.operand(step, 0);
    sum = is_ballot ? sum | value.bits(each.lane) << each.lane
                    : combined(step.combine, step.kind, value.stride, sum, value.bits(each.lane));
    origin = std::max(origin, value.origin(each.lane));
    if (step.collective == Collective::scan_inclusive) give(each);
  }
  if (is_ballot || step.collective == Collective::reduce) std::ranges::for_each(members, give);
}

}  // namespace

void exchange_values(Scene& scene, const Step& step, std::span<const Participants> all) {
  const std::size_t lanes = step.op == Op::work_group ? bridge().lanes : 0;
  std::vector<Member> members;
  members.reserve(all.size() * max_lanes);
  for (const Participants& each : all) {
    for (const unsigned lane : LanesIn{each.lanes})
      members.push_back({each.warp->index * lanes + lane, each.warp, lane});
  }
  if (step.collective <= Collective::shuffle) return move_values(scene, step, members);
  const std::size_t cluster =
      step.operands.size() > 1 ? members[0].operand(step, 1).bits(members[0].lane) : 0;
  if ((cluster & (cluster - 1)) != 0 || cluster > bridge().lanes)
    scene.report(Code::undefined_operation, "operation.cluster", step.site, {{"size", cluster}});
  for (std::span<const Member> rest = members; !rest.empty();) {
    const std::size_t end = cluster == 0 ? SIZE_MAX : (rest.front().id / cluster + 1) * cluster;
    const std::size_t count = std::ranges::lower_bound(rest, end, {}, &Member::id) - rest.begin();
    fold_values(step, rest.first(count));
    rest = rest.subspan(count);
  }
}

void GroupCopies::start(const Step& step, Warp& warp, Mask lanes) {
  for (const unsigned lane : LanesIn{lanes}) {
    Copy own{&step, {}, warp[step.operands.back()].bits(lane)};
    for (std::size_t i = 0; i < own.request.size(); ++i)
      own.request.at(i) = warp[step.operands[i]].bits(lane);
    const std::size_t index = warp.copies.at(lane)++;
    if (own.event == 0) own.event = index + 1;
    if (index == copies_.size()) copies_.push_back(own);
    Copy& shared = copies_[index];
    if (shared.step != &step || shared.request != own.request)
      scene_.report(Code::barrier_divergence, "kernel.divergent_copy", step.site);
    if (own.request[3] == 0 || own.request[4] == 0)
      scene_.report(Code::undefined_operation, "operation.no_stride", step.site);
    ++shared.arrived;
    warp[step.result].set(lane, shared.event);
  }
}

void GroupCopies::finish(const Step& wait, const Participants& first, Warp& copier,
                         std::size_t items) {
  const unsigned first_lane = std::countr_zero(first.lanes);
  const Warp& warp = *first.warp;
  const auto list = memory_.peek(warp, first_lane, warp[wait.operands[1]].bits(first_lane));
  std::vector<std::uint64_t> events(
      std::min(warp[wait.operands[0]].bits(first_lane), list.size() / sizeof(Pointer)));
  std::copy_n(list.begin(), events.size() * sizeof(Pointer),
              reinterpret_cast<std::byte*>(events.data()));

  const std::size_t lanes = bridge().lanes;
  for (Copy& copy : copies_) {
    if (copy.is_done || std::ranges::count(events, copy.event) == 0) continue;
    copy.is_done = true;
    const Step& step = *copy.step;
    if (copy.arrived != items) {
      scene_.report(Code::barrier_divergence, "kernel.divergent_barrier", step.site,
                    {{"meeting", "group copy"}, {"arrived", copy.arrived}, {"all", items}});
    }
    const auto [to, from, wanted, to_stride, from_stride] = copy.request;
    // One element past what fits is enough to show an overrun.
    const std::size_t count = std::min(
        wanted, std::min(memory_.peek(warp, 0, to).size(), memory_.peek(warp, 0, from).size()) /
                        step.bytes +
                    1);
    for (std::size_t done = 0; done < count; done += lanes) {
      std::array<Pointer, max_lanes> targets{};
      std::array<Pointer, max_lanes> sources{};
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        targets[lane] = to + (done + lane) * to_stride * step.bytes;
        sources[lane] = from + (done + lane) * from_stride * step.bytes;
      }
      const auto as_values = [](auto& pointers) {
        return Values{reinterpret_cast<std::byte*>(pointers.data()), nullptr, sizeof(Pointer)};
      };
      memory_.copy(step, copier, first_lanes(std::min(lanes, count - done)), as_values(targets),
                   as_values(sources), step.bytes);
    }
  }
}

void GroupCopies::group_ends() {
  for (const Copy& copy : copies_) {
    if (!copy.is_done) scene_.report(Code::missing_wait, "kernel.unwaited_copy", copy.step->site);
  }
  copies_.clear();
}

}  // namespace cltutor::simulator
