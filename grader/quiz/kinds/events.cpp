// The order of commands.
#include "base/text.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

constexpr int commands = 6;

bool has_bit(std::uint32_t set, int bit) {
  return (set >> bit & 1) != 0;
}

/// Such as "K1 and K3".
std::string command_names(std::uint32_t set) {
  std::vector<std::string> names;
  for (int each = 0; each < commands; ++each) {
    if (has_bit(set, each)) names.push_back('K' + std::to_string(each + 1));
  }
  return join(names, " and ");
}

/// Six launches of a kernel that copies. Each set of them has a bit for each.
struct Schedule {
  std::array<Range, commands> launches{};
  std::array<std::uint32_t, commands> direct{};  ///< What each follows by its queue or its list.
  std::array<std::uint32_t, commands> before{};  ///< Likewise, in any number of steps.

  /// Returns the words for its wait list.
  std::string add(int command, std::size_t queue, std::uint32_t waits) {
    launches.at(command) = {.global = {1}, .local = {1}, .queue = queue, .waits = waits};
    direct.at(command) = waits;
    for (int earlier = 0; earlier < command; ++earlier) {
      if (launches.at(earlier).queue == queue && queue != probe::Step::out_of_order_queue)
        direct.at(command) |= 1U << earlier;
      if (has_bit(direct.at(command), earlier))
        before.at(command) |= before.at(earlier) | 1U << earlier;
    }
    return waits == 0 ? "with an empty wait list" : "waiting for " + command_names(waits);
  }

  /// Whether the tracer finds a conflict, if these launches use one buffer and share no other.
  bool conflicts(Draft& draft, std::uint32_t readers, std::uint32_t writers) const {
    const Kernel kernel = draft.kernel(
        "__kernel void copy(__global const int* from, __global int* to) { *to = *from + 1; }");
    Script script;
    const int shared = script.buffer(zeros(1));
    for (int each = 0; each < commands; ++each) {
      const int from = has_bit(readers, each) ? shared : script.buffer(zeros(1));
      const int to = has_bit(writers, each) ? shared : script.buffer(zeros(1));
      script.launch(kernel, launches.at(each), {from, to});
    }
    return draft.run(script, Code::unordered_commands).has(Code::unordered_commands);
  }
};

void event_order(Draft& draft) {
  draft.ask(
      "The host enqueues six kernels in this order, on three queues of one context. Each queue "
      "runs its commands in order. The host flushes after each call, and does not wait.");
  Schedule schedule;
  for (int each = 0; each < commands; ++each) {
    const int queue = draft.let("queue", draft.roll(1, 3));
    std::uint32_t waits = 0;
    if (each > 0 && !draft.one_in(4)) {
      const int awaited = draft.roll(0, each - 1);
      if (std::cmp_not_equal(schedule.launches.at(awaited).queue, queue - 1)) waits = 1U << awaited;
    }
    draft.ask("- " + command_names(1U << each) + " on queue $queue, " +
              schedule.add(each, queue - 1, waits) + '.');
  }
  draft.ask("Which kernels are certain to have ended when K6 starts?");
  draft.explain(
      "A command follows the earlier ones of its queue and those in its wait list, and all that "
      "these follow. The order of the host's calls means nothing between queues.");
  constexpr int last = commands - 1;
  for (int each = 0; each < last; ++each) {
    const bool is_before = has_bit(schedule.before[last], each);
    std::string chain = command_names(1U << each);
    for (int at = each, next = each + 1; is_before && next <= last; ++next) {
      if (!has_bit(schedule.direct.at(next), at) ||
          (next < last && !has_bit(schedule.before[last], next)))
        continue;
      chain += ", then " + command_names(1U << (at = next));
    }
    draft.option(command_names(1U << each),
                 {!schedule.conflicts(draft, 1U << last, 1U << each), is_before},
                 is_before ? "The order is " + chain + '.'
                           : "No chain of queues and events leads from it to K6.");
  }
}

void hazards(Draft& draft) {
  draft.ask(
      "The host enqueues six kernels in this order, on one out-of-order queue. Each reads all of "
      "one buffer, and writes all of another.");
  const auto buffer_name = [](int buffer) {
    return std::string("`") + static_cast<char>('p' + buffer) + '`';
  };
  Schedule schedule;
  std::array<std::uint32_t, 5> readers{};
  std::array<std::uint32_t, 5> writers{};
  for (int each = 0; each < commands; ++each) {
    const Numbers used = draft.several(2, 0, 4);
    readers.at(used[0]) |= 1U << each;
    writers.at(used[1]) |= 1U << each;
    std::uint32_t waits = 0;
    for (int earlier = std::max(0, each - 3); earlier < each; ++earlier)
      waits |= draft.one_in(2) ? 1U << earlier : 0;
    draft.ask("- " + command_names(1U << each) + " reads " + buffer_name(used[0]) + " and writes " +
              buffer_name(used[1]) + ", " +
              schedule.add(each, probe::Step::out_of_order_queue, waits) + '.');
  }
  draft.ask("On which buffers is there a race between two kernels?");
  draft.explain(
      "Two kernels race on a buffer if at least one of them writes it, and no chain of events "
      "leads from one to the other.");
  for (int buffer = 0; buffer < 5; ++buffer) {
    const std::uint32_t users = readers.at(buffer) | writers.at(buffer);
    std::uint32_t racing = 0;
    bool needs_order = false;
    for (int late = 0; late < commands; ++late) {
      for (int early = 0; early < late; ++early) {
        const std::uint32_t pair = 1U << early | 1U << late;
        if ((users & pair) != pair || (writers.at(buffer) & pair) == 0) continue;
        needs_order = true;
        if (!has_bit(schedule.before.at(late), early)) racing = pair;
      }
    }
    draft.option(buffer_name(buffer),
                 {schedule.conflicts(draft, readers.at(buffer), writers.at(buffer)), racing != 0},
                 racing != 0 ? "Nothing orders " + command_names(racing) + '.'
                 : needs_order
                     ? "Events order each kernel that writes it against every other that uses it."
                     : "It has no writer, or only one user.");
  }
}

}  // namespace

std::vector<Kind> event_kinds() {
  return {{"quiz-events", "What has ended by then", in_lessons({9}), event_order},
          {"quiz-hazards", "Races between commands", in_lessons({9}), hazards}};
}

}  // namespace cltutor::quiz
