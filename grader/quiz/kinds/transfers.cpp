// What crosses the bus, and what the host then has.
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void two_memories(Draft& draft) {
  int host = draft.draw("start", 2, 30);
  int device = host;
  const int factor = draft.draw("factor", 2, 3);
  const int added = draft.draw("added", 1, 9);
  draft.ask(
      "The kernel runs with one work-item. Its argument is `buffer`, which holds one `int` and was "
      "made with `CL_MEM_READ_WRITE` alone. The queue runs commands in order.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void grow(__global int* x) {
  x[0] = $factor * x[0] + $added;
})");
  Script script;
  const int buffer = script.buffer({host}, flag::read_write, false);
  std::string code = draft.fill("int value = $start;\n");
  draft.explain(
      "`value` and the buffer are two memories. Only a write or a read makes them equal.");

  enum Action { write, launch, change, read };
  Numbers actions{write, launch};
  for (int left = draft.roll(2, 4); left > 0; --left)
    actions.push_back((actions.back() + draft.roll(1, 3)) % 4);
  if (actions.back() != read) actions.push_back(read);
  for (const int action : actions) {
    if (action == write) {
      script.write(buffer, sizeof(int));
      code += "queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof value, &value);\n";
      device = draft.let("now", host);
      draft.explain("- The write sets the buffer to $now.");
    } else if (action == launch) {
      script.launch(kernel, {.global = {1}, .local = {1}}, {buffer});
      code += "queue.enqueueNDRangeKernel(grow, cl::NullRange, cl::NDRange(1));\n";
      device = draft.let("now", factor * device + added);
      draft.explain("- The kernel changes the buffer to $now.");
    } else if (action == change) {
      host = draft.draw("now", 2, 30);
      script.assign(buffer, 0, host);
      code += draft.fill("value = $now;\n");
      draft.explain("- The host sets `value` to $now, which leaves the buffer as it is.");
    } else {
      script.read(buffer, sizeof(int));
      code += "queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof value, &value);\n";
      host = draft.let("now", device);
      draft.explain("- The read sets `value` to $now.");
    }
  }
  draft.show(code, "cpp");
  draft.ask("What is `value` at the end?");
  draft.answer({draft.run(script).word(buffer, 0), host});
}

Kernel any_update(const Draft& draft) {
  return draft.kernel("__kernel void update(__global int* state) { state[0] += 1; }");
}

void bus_bytes(Draft& draft) {
  const int n = draft.let("n", 50 * draft.roll(2, 40));
  const int wanted = draft.let("wanted", 10 * draft.roll(1, 9));
  const int steps = draft.draw("steps", 3, 12);
  const bool writes_each = draft.one_in(2);
  const bool reads_each = draft.one_in(2);
  const std::string write =
      "queue.enqueueWriteBuffer(state, CL_TRUE, 0, $n * sizeof(float), host);\n";
  const std::string read =
      "queue.enqueueReadBuffer(state, CL_TRUE, 0, $wanted * sizeof(float), host);\n";
  draft.ask(
      "The device is a card with its own memory. `state` is a buffer of $n floats, made with "
      "`CL_MEM_READ_WRITE` alone, and the kernel `update` changes it in place. A float has 4 "
      "bytes.");
  draft.show((writes_each ? "" : write) + "for (int step = 0; step < $steps; ++step) {\n" +
                 (writes_each ? "  " + write : "") +
                 "  queue.enqueueNDRangeKernel(update, cl::NullRange, range);\n" +
                 (reads_each ? "  " + read : "") + "}\n" + (reads_each ? "" : read),
             "cpp");
  draft.ask("How many bytes of data cross the bus, in both directions together?");

  Script script;
  const int state = script.buffer(zeros(n), flag::read_write, false);
  for (int step = 0; step < steps; ++step) {
    if (writes_each || step == 0) script.write(state, 4 * n);
    script.launch(any_update(draft), {.global = {1}, .local = {1}}, {state});
    if (reads_each || step == steps - 1) script.read(state, 4 * wanted);
  }
  const int up = draft.let("up", draft.let("writes", writes_each ? steps : 1) * n * 4);
  const int down = draft.let("down", draft.let("reads", reads_each ? steps : 1) * wanted * 4);
  draft.answer({draft.run(script).bus_bytes(), up + down}, "bytes");
  draft.explain(
      "A launch moves no data: a buffer stays on the card from one kernel to the next. The writes "
      "move $writes × $n × 4 = $up bytes, and the reads $reads × $wanted × 4 = $down. Together "
      "that is $key.");
}

void map_bytes(Draft& draft) {
  const int bytes = draft.let("bytes", 100 * draft.roll(4, 90));
  draft.ask(
      "A buffer of $bytes bytes lies on a card. Its driver downloads the buffer for a map only if "
      "the map's flag promises the old contents, and a kernel has changed them since the last map. "
      "What the host has written goes up once, when a kernel next needs it. Each launch reads and "
      "changes the buffer. Each map covers all of it, and is unmapped before the next step.");
  Script script;
  const int buffer = script.buffer(zeros(bytes / 4));
  const double made = draft.run(script).bus_bytes();
  bool card_is_newer = false;
  bool host_is_newer = false;
  int crossings = 0;
  const int steps = draft.roll(6, 8);
  for (int step = 1; step <= steps; ++step) {
    draft.let("step", step);
    if (step == 1 || (!card_is_newer && !draft.one_in(3))) {
      script.launch(any_update(draft), {.global = {1}, .local = {1}}, {buffer});
      draft.ask("- Step $step: a launch.");
      draft.explain(host_is_newer ? "- Step $step uploads what the host wrote."
                                  : "- Step $step finds the buffer on the card.");
      crossings += std::exchange(host_is_newer, false) ? 1 : 0;
      card_is_newer = true;
      continue;
    }
    const std::uint64_t flags = 1 << draft.roll(0, 2);
    script.map(buffer, bytes, flags);
    draft.ask(
        flags == flag::map_read ? "- Step $step: a map with `CL_MAP_READ`."
        : flags == flag::map_write
            ? "- Step $step: a map with `CL_MAP_WRITE`, which the host fills."
            : "- Step $step: a map with `CL_MAP_WRITE_INVALIDATE_REGION`, which the host fills.");
    const bool downloads = std::exchange(card_is_newer, false) && flags != flag::map_invalidate;
    crossings += downloads ? 1 : 0;
    host_is_newer |= flags != flag::map_read;
    draft.explain(downloads
                      ? "- Step $step downloads, since its flag promises what the kernel left."
                  : flags == flag::map_invalidate
                      ? "- Step $step gives the old contents up, and moves nothing."
                      : "- Step $step moves nothing, since the host has the newest contents.");
  }
  draft.ask(
      "At the start, the card has the newest contents. How many bytes cross the bus in these "
      "steps, in both directions together?");
  draft.answer({draft.run(script).bus_bytes() - made, draft.let("crossings", crossings) * bytes},
               "bytes");
  draft.explain("That is $crossings × $bytes = $key bytes.");
}

}  // namespace

std::vector<Kind> transfer_kinds() {
  return {{"quiz-two-memories", "What the host reads back", in_lessons({1, 9}), two_memories},
          {"quiz-bus-bytes", "Bytes over the bus", in_lessons({1, 3, 11}), bus_bytes},
          {"quiz-map-bytes", "What maps move", in_lessons({3}), map_bytes}};
}

}  // namespace cltutor::quiz
