#include "children/student/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "children/student/host_memory.hpp"
#include "children/student/mappings.hpp"
#include "children/student/recorder.hpp"
#include "children/student/timeline.hpp"

namespace cltutor::tracer {
namespace {

using namespace std::chrono_literals;

/// A host that goes on waiting for this long is not about to flush.
constexpr auto patience = 2s;
/// The most that one look adds to that time, so that a stalled machine does not count.
constexpr auto longest_look = 250ms;

bool delivers_to_host(Role role) {
  return role == Role::download || role == Role::map;
}

/// A statement about `second`, which should come after `first`.
Remark of_pair(const char* topic, const Command& first, const Command& second) {
  Figures figures = figures_of(second);
  std::ranges::copy(figures_of(first, "other_"), std::back_inserter(figures));
  return {topic, figures, second.place, first.place};
}

Fault unordered(const Command& first, const Command& second,
                const CommandGraph::Conflict& conflict) {
  using enum CommandGraph::Conflict::Shared;
  const char* const topic = conflict.shared == object       ? "order.one_object"
                            : conflict.shared == sub_buffer ? "order.sub_buffer"
                            : first.queue == second.queue   ? "order.out_of_order"
                                                            : "order.two_queues";
  Fault fault{.code = Code::unordered_commands, .statement = of_pair(topic, first, second)};
  Remark which{"order.buffer"};
  for (const Command* const command : {&first, &second}) {
    for (std::size_t i = 0; i < command->objects.size(); ++i) {
      const auto& used = command->objects[i];
      if (!used || used->storage->id != conflict.buffer) continue;
      which.here = used->storage->made;
      if (i >= command->parameters.size()) continue;
      fault.buffer = command->parameters[i];
      which.figures = {{"user", command->kernel}};
    }
  }
  if (!which.here.frames.empty()) fault.advice = {which};
  return fault;
}

Fault unflushed(const Command& first, const Command& second) {
  return {.code = Code::unordered_commands, .statement = of_pair("order.unflushed", first, second)};
}

}  // namespace

Scheduler& scheduler() {
  static auto* const shared = new Scheduler;
  return *shared;
}

Fault unwaited_at_return(const Command& transfer) {
  const char* const topic = child_setup().whole_program ? "wait.at_exit" : "wait.at_return";
  return {.code = Code::missing_wait, .statement = {topic, figures_of(transfer), transfer.place}};
}

std::vector<Scheduler::Id> Scheduler::ids_of(std::span<const cl_event> events) const {
  std::vector<Id> ids;
  for (cl_event event : events) {
    const auto found = ids_.find(event);
    ids.push_back(found == ids_.end() ? 0 : found->second);  // Forgotten ones are complete.
  }
  return ids;
}

cl_int Scheduler::add(Command command, Id& id) {
  const Timing asked = command.timing;
  if ((asked.wait_count == 0) != (asked.wait_list == nullptr)) return CL_INVALID_EVENT_WAIT_LIST;
  const std::span wait_list(asked.wait_list, asked.wait_count);
  if (std::ranges::count(wait_list, nullptr) != 0) return CL_INVALID_EVENT_WAIT_LIST;
  const std::vector<Id> follows = ids_of(wait_list);

  host_threads_.insert(std::this_thread::get_id());
  cl_event event = nullptr;
  if (const cl_int error = command.issue({CL_FALSE, asked.wait_count, asked.wait_list, &event}))
    return error;
  if (asked.event != nullptr) {
    DRIVER(clRetainEvent)(event);
    *asked.event = event;
    note_made(event, command.call);
  }

  const bool in_order =
      (state().queue_properties[command.queue] & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  id = graph_.add(command.queue, in_order, command.kind, follows);
  timeline().queued(id, event, command, graph_.follows(id));
  if (!command.host.empty()) pending_transfers_.insert(id);
  if (asked.blocking == CL_FALSE && delivers_to_host(command.role)) {
    report({.code = Code::missing_wait,
            .weight = Fault::Weight::suspected,
            .statement = {"wait.used_early", figures_of(command), command.place}});
  }
  command.issue = nullptr;
  ids_[event] = id;
  entries_.emplace(id, Entry{.command = std::move(command), .event = event});
  if (bridge().forgives(Code::missing_wait) || bridge().forgives(Code::host_pointer_unsynced)) {
    try_to_run({id});
  }
  return CL_SUCCESS;
}

void Scheduler::add_user_event(cl_event event) {
  DRIVER(clRetainEvent)(event);
  const Id id = graph_.add_user_event();
  ids_[event] = id;
  entries_.emplace(id, Entry{.command = {}, .event = event});
}

void Scheduler::set_user_event(cl_event event) {
  // The host may prepare an upload's source for as long as it holds the upload back.
  for (const Id id : pending_transfers_) {
    const Command& command = entries_.at(id).command;
    if (command.refresh && !graph_.plan({id})) command.refresh();
  }
  graph_.set_user_event(ids_.at(event));
  state().changed.notify_all();
  let_callbacks_run();
}

void Scheduler::flush(cl_command_queue queue) {
  graph_.flush(queue);
  timeline().flushed(queue);
  state().changed.notify_all();
}

void Scheduler::run(Id id) {
  Entry& entry = entries_.at(id);
  const Command& command = entry.command;
  pending_transfers_.erase(id);
  bridge().footprint = {};
  plan_command(command.place);
  if (command.before) command.before();
  const bool has_run = DRIVER(clWaitForEvents)(1, &entry.event) == CL_SUCCESS;
  for (const auto& object : command.objects) {
    if (object) bridge().footprint.add_object(object->extent());
  }
  const bool is_mapping = command.role == Role::map || command.role == Role::unmap;
  if (!is_mapping && !check_unmapped(bridge().footprint, command)) {
    check_host_pointers(bridge().footprint, command);
  }
  if (command.after && has_run) command.after();
  timeline().ran(id, entry.event, command, bridge().footprint);

  if (const auto conflict = graph_.complete(id, std::move(bridge().footprint))) {
    Entry& other = entries_.at(conflict->other);
    entry.unordered = other.unordered = true;
    const auto [first, second] = std::minmax(id, conflict->other);
    Fault fault = unordered(entries_.at(first).command, entries_.at(second).command, *conflict);
    fault.unordered = {first, second};
    report(fault);
  }
}

bool Scheduler::try_to_run(const std::vector<Id>& goals) {
  const auto plan = graph_.plan(goals);
  if (!plan) return false;
  for (const Id id : *plan) run(id);
  state().changed.notify_all();
  return true;
}

void Scheduler::forget_if_idle() {
  if (!graph_.forget_if_idle()) return;
  std::erase_if(entries_, [&](const auto& item) {
    const auto& [id, entry] = item;
    if (graph_.is_pending(id)) return false;
    ids_.erase(entry.event);
    DRIVER(clReleaseEvent)(entry.event);
    return true;
  });
}

void Scheduler::wait_for(const std::vector<Id>& goals) {
  // A wait flushes the queues of what it waits for, and no other.
  for (const Id id : goals) {
    if (graph_.is_pending(id)) flush(entries_.at(id).command.queue);
  }
  if (host_threads_.size() > 1 && !flush_was_missed_) {
    // Another thread may be about to flush.
    state().changed.wait_for(state().mutex, patience, [&] { return !graph_.stall_before(goals); });
  }
  if (const auto stall = graph_.stall_before(goals)) {
    flush_was_missed_ = true;
    report(unflushed(entries_.at(stall->unflushed).command, entries_.at(stall->waiting).command));
  }
  while (!try_to_run(goals)) state().changed.wait(state().mutex);
  let_callbacks_run();
  forget_if_idle();
}

void Scheduler::wait_for_events(std::span<const cl_event> events) {
  // An event that is complete already flushes its queue too.
  for (cl_event event : events) {
    flush(query<cl_command_queue>(DRIVER(clGetEventInfo), event, CL_EVENT_COMMAND_QUEUE));
  }
  wait_for(ids_of(events));
  timeline().catch_up();
}

void Scheduler::wait_for_queue(cl_command_queue queue) {
  wait_for(graph_.pending(queue));
  timeline().catch_up();
}

bool Scheduler::gives_way(Id id, const char* topic) {
  if (!graph_.needs_flush(id)) return true;
  Entry& entry = entries_.at(id);
  const auto now = Clock::now();
  entry.waited += std::min<Clock::duration>(now - entry.last_look.value_or(now), longest_look);
  entry.last_look = now;
  if (entry.waited < patience && !flush_was_missed_) return false;

  flush_was_missed_ = true;
  const auto stall = graph_.stall_before({id});
  Fault fault =
      stall ? unflushed(entries_.at(stall->unflushed).command, entries_.at(stall->waiting).command)
            : Fault{.code = Code::missing_wait,
                    .statement = {topic, figures_of(entry.command), entry.command.place}};
  // A whole program may well have that much else to do before it flushes.
  if (child_setup().whole_program) fault.weight = Fault::Weight::note;
  report(fault);
  return true;
}

void Scheduler::poll(cl_event event) {
  if (is_pending(event)) {
    const Id id = ids_.at(event);
    if (std::exchange(entries_.at(id).polled, true) && gives_way(id, "wait.polls_unflushed")) {
      try_to_run({id});
    }
  }
  if (!is_pending(event)) timeline().catch_up();
}

bool Scheduler::is_pending(cl_event event) const {
  return graph_.is_pending(ids_of({&event, 1}).front());
}

void Scheduler::call_when_complete(cl_event event, std::function<void()> callback) {
  callbacks_.push_back({.id = ids_of({&event, 1}).front(), .function = std::move(callback)});
  if (!std::exchange(has_dispatcher_, true)) std::thread([this] { dispatch_callbacks(); }).detach();
  let_callbacks_run();
}

bool Scheduler::is_due(const Callback& callback) const {
  return !graph_.is_pending(callback.id);
}

void Scheduler::let_callbacks_run() {
  if (in_callback_) return;
  const auto done = [&] {
    return !in_callback_ &&
           std::ranges::none_of(callbacks_, [&](const Callback& c) { return is_due(c); });
  };
  state().changed.notify_all();
  // Not for ever: a callback may need a lock that the waiting thread holds.
  state().changed.wait_for(state().mutex, 500ms, done);
}

void Scheduler::dispatch_callbacks() {
  constexpr auto silence = 50ms;
  const auto brings_about = [&](const Callback& callback) {
    return gives_way(callback.id, "wait.callback_unflushed") && try_to_run({callback.id});
  };
  const Lock lock;
  for (;;) {
    const auto due = std::ranges::find_if(callbacks_, [&](const Callback& c) { return is_due(c); });
    if (due != callbacks_.end()) {
      const std::function<void()> function = std::move(due->function);
      callbacks_.erase(due);
      timeline().catch_up();
      in_callback_ = true;
      {
        const Unlock unlock;
        function();
      }
      in_callback_ = false;
      state().changed.notify_all();
    } else if (Clock::now() - state().last_entry < silence ||
               std::ranges::none_of(callbacks_, brings_about)) {
      state().changed.wait_for(state().mutex, silence / 5);
    }
  }
}

void Scheduler::host_memory_delivered(std::span<const std::byte> memory) {
  for (const Id id : pending_transfers_) {
    const Command& command = entries_.at(id).command;
    if (command.refresh && overlap(command.host, memory)) command.refresh();
  }
}

bool Scheduler::has_pending_transfer(std::span<const std::byte> memory) const {
  return std::ranges::any_of(pending_transfers_,
                             [&](Id id) { return overlap(entries_.at(id).command.host, memory); });
}

void Scheduler::finish_call() {
  const std::vector<Id> left = graph_.pending();
  abandoning_ = true;
  for (const Id id : left) try_to_run({id});
  abandoning_ = false;
  callbacks_.clear();
  // Only the last one: waiting for that usually waits for the others too.
  const auto last = std::find_if(left.rbegin(), left.rend(), [&](Id id) {
    return !entries_.at(id).command.host.empty() && !entries_.at(id).unordered;
  });
  if (last != left.rend()) report(unwaited_at_return(entries_.at(*last).command));
  forget_if_idle();
}

}  // namespace cltutor::tracer
