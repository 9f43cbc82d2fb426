// Feeds any bytes to the readers that we wrote. The first byte chooses the reader.
// With libFuzzer this is a fuzzer; with replay.cpp it runs the inputs in corpus/.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/plain_tasks.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"
#include "course/gaps.hpp"
#include "course/placeholders.hpp"
#include "quiz/question.hpp"
#include "render/html.hpp"
#include "render/json.hpp"
#include "render/terminal.hpp"
#include "verdict/decide.hpp"
#include "verdict/schedule.hpp"
#include "workbench/gate.hpp"

using namespace cltutor;

namespace {

void insist(bool holds) {
  if (!holds) std::abort();
}

void show(const Report& report) {
  insist(!contains(format_report(report, {}, true), "\x1b"));
  insist(!contains(format_as_gcc(report, {}, ""), "\x1b"));
  insist(!contains(to_html(report, {}), "<script"));
}

/// All that becomes of what a student's process sends.
void read_trace(const std::string& text) {
  Outcome run{.simulated = true,
              .arguments = {{.name = "a", .type = "float", .bytes = 4096}},
              .returned = Returned{}};
  for (const std::string& line : lines_of(text)) {
    if (const std::optional<Message> message = decode(line)) run.trace.push_back(*message);
  }
  if (!events_of<Died>(run.trace).empty()) run.ending = Ending{};
  const Exercise exercise{.id = "fuzz",
                          .stages = {Stage::build, Stage::safety, Stage::traffic},
                          .budgets = {{"bytes_used", {0.5}},
                                      {"bank_passes", {1.0}},
                                      {"working_items", {64.0}},
                                      {"transfers", {1.0}},
                                      {"builds", {1.0}},
                                      {"waits", {1.0}}}};
  const Report report =
      decide(exercise, {.sources = {{"host.cpp", "a\n"}, {"kernel.cl", "b,\nc\n"}},
                        .safety = {{run}},
                        .traffic = run,
                        .lines = {{1, {{"host.cpp", 1}}}}});
  show(report);
  insist(model_schedule(run.trace, {}).size() == events_of<CommandQueued>(run.trace).size());
  insist(report_from(OrderedJson::parse(json_text(report_json(report)))).verdict == report.verdict);
}

/// A plan without a flaw keeps the replayer within the memory that it indexes unchecked.
void read_plan(const std::string& text) {
  const std::optional<Message> message = decode(text);
  const Plan* const plan = message ? std::get_if<Plan>(&*message) : nullptr;
  if (plan == nullptr) return;
  constexpr std::size_t bytes = 64;
  const std::vector<Argument> arguments{
      {.name = "x", .type = "float", .bytes = bytes},
      {.name = "y", .type = "float", .role = Argument::Role::out, .bytes = bytes}};
  const Outcome run{
      .arguments = arguments, .trace = {*plan}, .returned = Returned{}, .judged = {.passed = true}};
  const Exercise project{.id = "fuzz",
                         .stages = {Stage::build, Stage::traffic},
                         .on_device = false,
                         .project = Project{2, 1}};
  const Report report = decide(project, {.traffic = run});
  show(report);
  insist(report.points == 0);
  if (flaw_of(*plan, arguments)) return;

  using enum PlanStep::Kind;
  std::size_t tape = 2 * bytes;
  for (const PlanStep& step : plan->steps) {
    insist(step.bytes <= max_plan_bytes);
    if ((step.kind == upload || step.kind == deliver) && step.pattern.empty())
      insist(step.from < tape && step.from + step.bytes <= tape);
    if (step.kind == deliver)
      insist(step.target == 1 && step.to < bytes && step.to + step.bytes <= bytes);
    if (step.kind == download) tape += step.bytes;
    if (step.kind == launch) insist(step.launch && step.launch->program < plan->programs.size());
  }
}

void read_report(const std::string& text) {
  for (const Report& report : reports_in(text)) show(report);
}

void read_name(const std::string& text) {
  for (const Platform& platform : all_platforms()) {
    const auto name = platform.parse_name == nullptr ? std::nullopt : platform.parse_name(text);
    insist(!name || (!name->id.empty() && text.ends_with(name->file)));
  }
  insist(plain_file_name(text).size() <= text.size());
  const std::string safe = safe_file_name(text);
  insist(!safe.empty() && !safe.starts_with('.') && !contains(safe, "/") && safe.size() < 200);
  const std::vector<Person> alone{{.name = text}};
  insist(match_people(alone, alone)[0].has_value() == !folded_words(text).empty());
  parse_moment(text);
}

void read_sheet(const std::string& text) {
  Sheet sheet(
      text, "sheet",
      [](const auto& titles, const auto& /*below*/) {
        return std::ranges::count(titles, "id") + std::ranges::count(titles, "identifier") != 0;
      },
      "");
  insist(sheet.text() == text);
  const Roster roster = roster_of(sheet);
  if (roster.layout.statuses) roster.layout.statuses(sheet, roster.rows, true);
  for (const std::size_t row : roster.rows) {
    moment_at(sheet, row, sheet.cell(row, 2));
    sheet.set(row, 1, 1.5);
    insist(sheet.number(row, 1) == 1.5);
  }
}

/// Whatever is typed, it is right for one key at most, and the reason is safe to show.
void read_answer(const std::string& text) {
  const std::vector<std::string> options(6, "option");
  const std::vector<quiz::Question> questions{{.key = "1024", .unit = "bytes"},
                                              {.key = "1", .unit = "bytes"},
                                              {.key = "12.5", .unit = "%", .decimals = 1},
                                              {.key = "a, c", .options = options},
                                              {.key = "f", .options = options}};
  int right = 0;
  for (const quiz::Question& question : questions) {
    const quiz::Marked marked = quiz::mark(question, text);
    insist(!marked.why.empty() && marked.why == one_line(valid_utf8(marked.why)));
    right += marked.result == quiz::Marked::Result::right ? 1 : 0;
  }
  insist(right <= 1);
}

void read_array(const std::string& text) {
  const ArrayText array = parse_array(text);
  insist(array.count() > 0 && array.count() <= max_experiment_elements);
  insist(array.fill != ArrayText::Fill::ones || array.at(array.count() - 1, true, 0) == 1);
}

/// The lines are a path, a host and an origin. Nothing gets in without the token.
void read_request(const std::string& text) {
  const std::string token(24, 't');
  const std::vector<std::string> lines = split(text + "\n\n", '\n');
  const workbench::Gate gate(token, {"hub"});
  if (gate.refusal({"GET", lines[0], {{"host", lines[1]}, {"origin", lines[2]}}})) return;
  const std::string host = lower_case(lines[1]);
  insist(contains('/' + lines[0] + '/', '/' + token + '/') && !contains(host, "/"));
  insist(host.starts_with("hub") || host.starts_with("localhost") ||
         host.starts_with("127.0.0.1") || host.starts_with("[::1]"));
}

/// Bars part the texts `a` and `b` from what is filled in.
void read_placeholders(const std::string& text) {
  const std::vector<std::string> parts = split(text + "||", '|');
  const std::string filled =
      fill_placeholders(parts[2], {{"a", parts[0]}, {"b", parts[1]}}, "file");
  insist(filled.size() <= max_source_bytes);
  if (const auto skeleton = with_empty_gaps(filled))
    insist(!difference_outside_gaps(*skeleton, filled));
  insist(without_outward_links(filled).size() <= filled.size());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size == 0) return 0;
  const std::string text(bytes + 1, bytes + size);
  if (bytes[0] == 't') read_trace(text);
  if (bytes[0] == 'a') read_answer(text);
  if (bytes[0] == 'p') read_plan(text);
  try {
    if (bytes[0] == 'e') read_array(text);
    if (bytes[0] == 'g') read_request(text);
    if (bytes[0] == 'n') read_name(text);
    if (bytes[0] == 'f') read_placeholders(text);
    if (bytes[0] == 'r') read_report(text);
    if (bytes[0] == 's') read_sheet(text);
  } catch (const Error&) {  // A refusal with a cause is an answer. No other exception is.
  }
  return 0;
}
