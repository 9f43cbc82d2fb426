// Groups run one after another, and so do a group's warps from one barrier to the next. That order
// is fixed, so every run has the same findings.
#include "simulator/engine/launch.hpp"

#include <unistd.h>

#include <cfenv>

#include "simulator/engine/budget.hpp"
#include "simulator/engine/replay.hpp"
#include "simulator/engine/steps.hpp"
#include "simulator/engine/traps.hpp"
#include "simulator/engine/waits.hpp"

namespace cltutor::simulator {
namespace {

Profile profile_in_use() {
  Profile profile = child_setup().profile;
  profile.lanes = bridge().lanes;
  return profile;
}

std::vector<std::int64_t> whole_arguments(const Dispatch& dispatch) {
  std::vector<std::int64_t> numbers;
  for (std::size_t i = 0; i < dispatch.arguments.size(); ++i) {
    const Parameter& parameter = dispatch.signature.parameters[i];
    const std::vector<std::byte>& given = dispatch.arguments[i].bytes;
    if (parameter.kind == Parameter::Kind::value && given.size() <= sizeof(std::int64_t) &&
        !parameter.element.format.starts_with('f'))
      std::memcpy(&numbers.emplace_back(), given.data(), given.size());
  }
  return numbers;
}

class Run {
 public:
  /// With a lens, it is for `record` alone.
  Run(const Dispatch& dispatch, const tracer::RunningLaunch& running, const Lens* lens = nullptr)
      : dispatch_(dispatch),
        code_(dispatch.code),
        lanes_(bridge().lanes),
        shared_(sizeof(Uniforms)),
        scene_(code_, running, uniforms_),
        races_(code_.sites),
        traffic_(bridge().counts() && running.is_chosen
                     ? std::make_unique<Traffic>(scene_, profile_in_use())
                     : nullptr),
        recorder_(lens != nullptr ? std::make_unique<Recorder>(scene_, *lens, profile_in_use())
                                  : nullptr),
        memory_(scene_, dispatch, races_, traffic_.get(), recorder_.get()),
        copies_(scene_, memory_),
        waits_(scene_, memory_),
        budget_(scene_) {
    describe_range();
    pass_arguments();
  }

  /// `before_ending` is called even if the process cannot go on.
  void all_groups(const std::function<void(const LaunchTraffic&)>& before_ending) {
    review_kernel(scene_, dispatch_.signature);
    if (bridge().rules.watches()) scene_.keep_stores();
    const LaunchTraffic no_counts{.launch = scene_.launch};
    std::string cut_short;
    try {
      run_groups();
    } catch (const Budget::Exhausted& exhausted) {
      cut_short = exhausted.reason;
      count_group();
    } catch (const Endless&) {
      before_ending(no_counts);
      std::fflush(nullptr);
      _exit(1);
    }
    memory_.finish();
    budget_.launch_ends();
    if (traffic_) send_traffic(!cut_short.empty());
    before_ending(traffic_ ? traffic_->result : no_counts);
    if (!cut_short.empty()) tracer::give_up(cut_short);
  }

  Recording record(std::size_t group) {
    scene_.is_silent = true;
    const std::vector<std::int64_t> numbers = whole_arguments(dispatch_);
    try {
      run_groups(group);
      return recorder_->finish(true, numbers);
    } catch (const Endless&) {
      return recorder_->finish(true, numbers);
    } catch (const Budget::Exhausted&) {
      return recorder_->finish(false, numbers);
    }
  }

 private:
  void run_groups(std::optional<std::size_t> last = {}) {
    const Launch& launch = scene_.launch;
    const bool goes_backwards = launch.device && launch.device->runs_groups_backwards;
    for (std::size_t done = 0; done < launch.groups(); ++done) {
      budget_.group_begins(done);
      run_group(goes_backwards ? launch.groups() - 1 - done : done);
      if (scene_.group == last) return;
    }
  }

  void describe_range() {
    const Launch& launch = scene_.launch;
    uniforms_.dimensions = launch.dimensions;
    if (!bridge().forgives(Code::uninitialized_read))
      uniforms_.poison = std::uint64_t{poison_word} << 32 | poison_word;
    for (std::size_t d = 0; d < 3; ++d) {
      uniforms_.global_size.at(d) = launch.global.at(d);
      uniforms_.enqueued_size.at(d) = launch.local.at(d);
      uniforms_.groups.at(d) = launch.groups_along(d);
      uniforms_.offset.at(d) = dispatch_.offset.at(d);
    }
  }

  void pass_arguments() {
    for (std::size_t i = 0; i < dispatch_.arguments.size(); ++i) {
      const Parameter& parameter = dispatch_.signature.parameters[i];
      const Argument& argument = dispatch_.arguments[i];
      shared_.resize(parameter.at + parameter.bytes);
      std::ranges::copy(argument.bytes, &shared_[parameter.at]);
      if (!argument.storage && argument.local_bytes == 0) continue;
      // One buffer has one address, however often it is passed.
      const auto first = std::ranges::find_if(dispatch_.arguments, [&](const Argument& each) {
        return &each == &argument ||
               (argument.storage && each.storage == argument.storage &&
                each.offset == argument.offset && each.size == argument.size &&
                each.image == argument.image && each.is_readable == argument.is_readable &&
                each.is_writable == argument.is_writable);
      });
      const Pointer address =
          pointer_to(dispatch_.module.variables.size() + (first - dispatch_.arguments.begin()),
                     parameter.space);
      std::memcpy(&shared_[parameter.at], &address, sizeof address);
    }
  }

  void begin_group(std::size_t index) {
    const Uniforms::Sizes last_size = uniforms_.local_size;
    scene_.group = index;
    scene_.tick = 0;
    items_ = 1;
    for (std::size_t d = 0; d < 3; index /= uniforms_.groups[d++]) {
      uniforms_.group[d] = index % uniforms_.groups[d];
      const std::size_t before = uniforms_.group[d] * uniforms_.enqueued_size[d];
      uniforms_.first_id[d] = uniforms_.offset[d] + before;
      uniforms_.local_size[d] =
          std::min(uniforms_.enqueued_size[d], uniforms_.global_size[d] - before);
      items_ *= uniforms_.local_size[d];
    }
    std::memcpy(shared_.data(), &uniforms_, sizeof uniforms_);
    warps_.resize((items_ + lanes_ - 1) / lanes_);
    if (ids_.empty() || uniforms_.local_size != last_size) lay_out_ids();
    waits_.group_begins(warps_.size());
    for (std::uint32_t i = 0; i < warps_.size(); ++i) {
      Warp& warp = warps_[i];
      warp.index = i;
      warp.present = first_lanes(std::min(lanes_, items_ - i * lanes_));
      warp.ready = {{0, warp.present}};
      warp.working = 0;
      warp.copies = {};
      if (traffic_) warp.last_ends = {};
    }
    copier_.index = warps_.size();
    copier_.working = 0;
    races_.group_begins(warps_.size() + 1);
    memory_.group_begins();
  }

  /// As they stand at the start of each warp's frame.
  void lay_out_ids() {
    const Uniforms::Sizes& size = uniforms_.local_size;
    ids_.resize(warps_.size() * id_words * lanes_);
    for (std::size_t item = 0; item < warps_.size() * lanes_; ++item) {
      const std::array<std::size_t, id_words> id{item % size[0], item / size[0] % size[1],
                                                 item / size[0] / size[1], 0, item};
      for (std::size_t word = 0; word < id_words; ++word)
        ids_[(item / lanes_ * id_words + word) * lanes_ + item % lanes_] = id[word];
    }
  }

  void begin_warp(Warp& warp) {
    if (spare_workspaces_.empty()) spare_workspaces_.push_back(memory_.new_workspace());
    warp.workspace = std::move(spare_workspaces_.back());
    spare_workspaces_.pop_back();
    const std::size_t words = id_words * lanes_;
    std::memcpy(warp.workspace->frame.data(), &ids_[warp.index * words], words * sizeof ids_[0]);
    memory_.warp_begins(warp);
  }

  void run_group(std::size_t index) {
    begin_group(index);
    do {
      for (bool any_is_ready = true; std::exchange(any_is_ready, false);) {
        for (Warp& warp : warps_) {
          if (warp.ready.empty()) continue;
          if (!warp.workspace) begin_warp(warp);
          run_warp(warp);
          any_is_ready |= !warp.ready.empty();
          if (warp.ready.empty() && warp.parked.empty())
            spare_workspaces_.push_back(std::move(warp.workspace));
        }
        if (any_is_ready) waits_.look_for_deadlock(warps_);
      }
    } while (meet());
    memory_.settle_reads();
    copies_.group_ends();
    count_group();
  }

  void count_group() {
    if (!traffic_) return;
    std::size_t working = 0;
    for (const Warp& warp : warps_) working += std::popcount(warp.working);
    traffic_->count_group(copier_.working != 0 ? items_ : working);
  }

  /// Until its lanes have ended or wait for the group, or it is another warp's turn.
  void run_warp(Warp& warp) {
    while (!warp.ready.empty()) {
      const auto [index, lanes] = warp.ready.back();
      warp.ready.pop_back();
      const Block& block = code_.blocks[index];
      Mask taken = 0;
      for (const Step& step : block.steps) {
        if (step.op == Op::compute) {
          taken =
              dispatch_.segments[step.number](warp.workspace->frame.data(), shared_.data(), lanes);
        } else {
          carry_out(step, warp, lanes);
        }
      }
      ++scene_.tick;
      if (has_traps) report_traps(scene_, warp);
      if (recorder_) record_end(block, warp, lanes, taken);
      const bool splits = branch(block, index, warp, lanes, taken);
      const unsigned active = std::popcount(lanes);
      budget_.spend(block, active);
      if (traffic_) traffic_->count_block(index, active, std::bit_width(warp.present), splits);
      if (warp.ready.empty() || warp.ready.back().block > index) continue;
      budget_.check(block.site);
      if (block.polls && waits_.gives_way(warp, block)) return;
    }
    waits_.resume(warp);
  }

  void record_end(const Block& block, const Warp& warp, Mask lanes, Mask taken) {
    recorder_->leave(block, warp, lanes, taken);
    if (recorder_->is_full()) throw Budget::Exhausted{};
  }

  /// Returns whether the lanes part.
  bool branch(const Block& block, std::uint32_t index, Warp& warp, Mask lanes, Mask taken) {
    const std::vector<std::uint32_t>& next = block.successors;
    if (!block.steps.empty() && waits_for_group(block.steps.back().op)) {
      add_lanes(warp.parked, index, lanes);
    } else if (block.choice.stride != 0) {
      const Values choice = warp[block.choice];
      const auto target = [&](unsigned lane) { return next[choice.bits(lane)]; };
      bool splits = false;
      for (const unsigned lane : LanesIn{lanes}) {
        add_lanes(warp.ready, target(lane), bit_of(lane));
        splits |= target(lane) != target(std::countr_zero(lanes));
      }
      return splits;
    } else if (next.size() == 2) {
      add_lanes(warp.ready, next[1], lanes & ~taken);
      add_lanes(warp.ready, next[0], taken);
      return taken != 0 && taken != lanes;
    } else if (!next.empty()) {
      add_lanes(warp.ready, next[0], lanes);
    }
    return false;
  }

  void carry_out(const Step& step, Warp& warp, Mask lanes) {
    switch (step.op) {
      case Op::load:
        return memory_.load({step, step.site, Access::load, step.bytes, warp}, lanes,
                            warp[step.operands[0]], warp[step.result]);
      case Op::store:
        return memory_.store({step, step.site, Access::store, step.bytes, warp}, lanes,
                             warp[step.operands[0]], warp[step.operands[1]]);
      case Op::copy:
      case Op::fill:
        return memory_.change_stretch(step, warp, lanes);
      case Op::fresh:
        return memory_.refresh(step, warp, lanes);
      case Op::name_undefined:
        return memory_.name_undefined(step, warp, lanes);
      case Op::assign:
        return recorder_ ? recorder_->assign(step, warp, lanes) : void();
      case Op::atomic:
        return memory_.atomic(step, warp, lanes);
      case Op::fence:
        races_.acquire(step, warp.index, lanes, nullptr);
        return races_.release(step, warp.index, lanes, nullptr);
      case Op::print:
        return scene_.is_silent ? void() : print(memory_, step, warp, lanes);
      case Op::read_image:
      case Op::write_image:
      case Op::query_image:
        return use_image(scene_, memory_, step, warp, lanes);
      case Op::start_copy:
        return copies_.start(step, warp, lanes);
      case Op::sub_group:
      case Op::sub_group_barrier:
        return within_warp(step, warp, lanes);
      default:
        return;  // `meet` does the others.
    }
  }

  void within_warp(const Step& step, Warp& warp, Mask lanes) {
    if (step.needs_all && lanes != warp.present) {
      scene_.report(Code::barrier_divergence, "kernel.divergent_sub_group", step.site,
                    {{"arrived", std::popcount(lanes)}, {"all", std::popcount(warp.present)}});
    }
    if (step.op == Op::sub_group_barrier) return races_.sub_group_barrier(warp.index, step.fences);
    const Participants own{&warp, lanes};
    exchange_values(scene_, step, {&own, 1});
  }

  /// Lets those go on that wait for the whole group. Returns false if there are none.
  bool meet() {
    for (auto& [block, all] : meetings_) all.clear();
    std::size_t waiting = 0;
    for (Warp& warp : warps_) {
      for (const Party& party : warp.parked) {
        meetings_[party.block].push_back({&warp, party.lanes});
        waiting += std::popcount(party.lanes);
        add_lanes(warp.ready, code_.blocks[party.block].successors[0], party.lanes);
      }
      warp.parked.clear();
    }
    unsigned fences = 0;
    std::uint32_t site = 0;
    bool is_reported = false;
    for (const auto& [block, all] : meetings_) {
      if (all.empty()) continue;
      const Step& step = code_.blocks[block].steps.back();
      site = step.site;
      std::size_t arrived = 0;
      for (const Participants& each : all) arrived += std::popcount(each.lanes);
      if (arrived != items_ && !std::exchange(is_reported, true)) {
        Figures figures{{"meeting", step.op == Op::barrier      ? "barrier"
                                    : step.op == Op::work_group ? "work-group function"
                                                                : "wait"}};
        if (arrived == waiting)
          figures.insert(figures.end(), {{"arrived", arrived}, {"all", items_}});
        scene_.report(Code::barrier_divergence, "kernel.divergent_barrier", step.site, figures);
      }
      if (step.op == Op::finish_copies) copies_.finish(step, all.front(), copier_, items_);
      step.op == Op::work_group ? exchange_values(scene_, step, all) : void(fences |= step.fences);
    }
    if (waiting == 0) return false;
    memory_.settle_reads();
    races_.barrier(fences);
    ++scene_.tick;
    if (recorder_) recorder_->meet(site);
    if (traffic_) traffic_->count_barrier();
    return true;
  }

  void send_traffic(bool is_cut_short) {
    traffic_->finish();
    LaunchTraffic& result = traffic_->result;
    result.is_cut_short = is_cut_short;
    if (code_.traits.has_private_parts) {
      for (const SpilledArray& each : dispatch_.find_spills())
        result.spills.push_back({scene_.place_of(each.site), each.name, each.bytes});
    }
    tell_grader(result);
  }

  const Dispatch& dispatch_;
  const KernelCode& code_;
  const std::size_t lanes_;
  Uniforms uniforms_;
  std::vector<std::byte> shared_;  ///< Those and the arguments, as segments read them.
  Scene scene_;
  Races races_;
  std::unique_ptr<Traffic> traffic_;
  std::unique_ptr<Recorder> recorder_;
  Memory memory_;
  GroupCopies copies_;
  Waits waits_;
  Budget budget_;

  std::size_t items_ = 0;  ///< In this group.
  std::vector<std::uint64_t> ids_;
  std::vector<Warp> warps_;
  Warp copier_{.is_copier = true};
  std::vector<std::unique_ptr<Workspace>> spare_workspaces_;
  std::map<std::uint32_t, std::vector<Participants>> meetings_;
};

void record_group(const Dispatch& dispatch, tracer::RunningLaunch running, const Lens& lens) {
  running.is_chosen = false;
  tell_grader(Run(dispatch, running, &lens).record(lens.moment->group));
}

void run_or_record(const Dispatch& dispatch, const tracer::RunningLaunch& running) {
  const std::optional<Lens>& lens = child_setup().lens;
  if (lens && lens->moment && lens->moment->launch == running.launch.number) {
    record_group(dispatch, running, *lens);
    _exit(0);
  }
  const std::optional<Snapshot> before =
      lens && !lens->moment ? Snapshot::take(dispatch, running) : std::nullopt;
  Run(dispatch, running).all_groups([&](const LaunchTraffic& traffic) {
    const std::vector<LaunchMoment> faults = std::exchange(bridge().moments, {});
    if (!before) return;
    for (const LaunchMoment& each : worth_recording(running.launch.kernel, faults, traffic)) {
      before->replay(dispatch, [&](const Dispatch& again, const tracer::RunningLaunch& launched) {
        record_group(again, launched, {.moment = each, .bytes = lens->bytes});
      });
    }
  });
}

}  // namespace

void run_launch(const Dispatch& dispatch) {
  // Whatever the program has set for its own arithmetic, kernels round to nearest and keep
  // denormals.
  std::fenv_t programs;
  std::fegetenv(&programs);
  std::fesetenv(FE_DFL_ENV);
  bridge().is_in_kernel = true;
  run_or_record(dispatch, *bridge().launch);
  bridge().is_in_kernel = false;
  std::fesetenv(&programs);
  std::fflush(stdout);
}

}  // namespace cltutor::simulator
