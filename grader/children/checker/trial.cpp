#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/messages/message.hpp"
#include "base/slices.hpp"
#include "base/text.hpp"
#include "children/checker/conduct_reader.hpp"
#include "children/checker/current_case.hpp"
#include "children/checker/mismatch.hpp"
#include "children/checker/samples.hpp"

namespace cltutor::check {
namespace {

// SplitMix64. The standard library's distributions differ between implementations.
constexpr std::uint64_t random_step = 0x9E3779B97F4A7C15;

constexpr std::uint64_t mixed(std::uint64_t state) {
  state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
  state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
  return state ^ (state >> 31);
}

/// What `count` calls of `Trial::random` would give, each passed through `convert`.
template <typename T>
std::vector<T> random_values(std::uint64_t& state, std::size_t count, auto convert) {
  std::vector<T> values(count);
  const std::uint64_t start = std::exchange(state, state + count * random_step);
  in_slices(count, sizeof(T), [&](std::size_t begin, std::size_t end) {
    std::uint64_t own = start + begin * random_step;
    for (T& each : std::span(values).subspan(begin, end - begin))
      each = convert(mixed(own += random_step));
  });
  return values;
}

/// How many indices into an array of `T` it holds for.
template <typename T>
std::size_t count_in_slices(std::size_t size, auto holds) {
  std::atomic<std::size_t> count = 0;
  in_slices(size, sizeof(T), [&](std::size_t begin, std::size_t end) {
    const auto own_holds = holds;
    std::size_t own = 0;
    for (std::size_t i = begin; i < end; ++i) own += own_holds(i) ? 1 : 0;
    count += own;
  });
  return count;
}

/// Calls `visit` with a value of the element's type, and its name in OpenCL C.
template <typename Visit>
auto with_type(Element element, const Visit& visit) {
  switch (element) {
    case Element::character:
      return visit(char{}, "char");
    case Element::u8:
      return visit(std::uint8_t{}, "uchar");
    case Element::i32:
      return visit(std::int32_t{}, "int");
    case Element::u32:
      return visit(std::uint32_t{}, "uint");
    case Element::u64:
      return visit(std::uint64_t{}, "ulong");
    case Element::f64:
      return visit(double{}, "double");
    case Element::f32:
      break;
  }
  return visit(float{}, "float");
}

template <typename T>
std::span<const T> view_as(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

std::vector<double> numbers_in(Element element, std::span<const std::byte> bytes) {
  return with_type(element, [&]<typename T>(T, const char*) {
    const std::span<const T> values = view_as<T>(bytes);
    return std::vector<double>(values.begin(), values.end());
  });
}

std::vector<std::byte> poison(std::size_t size) {
  std::vector<std::byte> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = poison_byte(i);
  return bytes;
}

Argument describe(const Passed& passed, std::size_t offset) {
  using Role = Argument::Role;
  const Role role = passed.is_value           ? Role::value
                    : passed.received.empty() ? Role::in
                    : passed.sent.empty()     ? Role::out
                                              : Role::in_out;
  return with_type(passed.element, [&](auto element, const char* type) {
    return Argument{.name = passed.name,
                    .type = type,
                    .role = role,
                    .element_bytes = sizeof element,
                    .bytes = std::max(passed.sent.size(), passed.received.size()),
                    .offset = offset};
  });
}

double tolerance_at(const Comparison& comparison, std::size_t index) {
  const double own = comparison.tolerances.empty() ? 0 : comparison.tolerances[index];
  return (comparison.tolerance + own) * current_case().given.tolerance_share;
}

/// Lives as long as the student's process, whose buffers it knows.
ConductReader& conduct_reader() {
  static ConductReader reader;
  return reader;
}

Conduct fetch_conduct() {
  tell_grader(WantsTrace{});
  Trace trace;
  for (;;) {
    std::optional<Message> event = hear_grader();
    if (!event) std::_Exit(0);
    if (std::holds_alternative<Ready>(*event)) return conduct_reader().read(trace);
    trace.push_back(std::move(*event));
  }
}

void refuse_in_template(const char* call) {
  if (!current_case().given.is_recorded) return;
  throw Error("a template's check cannot use {}, since students get only samples of it", call);
}

void note_right_output(const Comparison& comparison) {
  CurrentCase& current = current_case();
  if (current.given.mode != Mode::spoil) return;
  for (const auto& [passed, before] : current.outputs) {
    if (passed.received.data() == comparison.actual.data() && before.empty() &&
        std::ranges::any_of(comparison.expected,
                            [](std::byte each) { return each != std::byte{0}; }))
      current.judged.right_output = passed.name;
  }
}

void explain(const Comparison& comparison) {
  CurrentCase& current = current_case();
  const auto output =
      std::ranges::find(current.outputs, comparison.actual.data(),
                        [](const auto& each) { return each.passed.received.data(); });
  const bool is_known = output != current.outputs.end();
  const bool handed_poison = !is_known || output->before.empty();
  const Element element = comparison.element;
  const std::vector<double> actual = numbers_in(element, comparison.actual);
  const std::vector<double> expected = numbers_in(element, comparison.expected);
  const std::vector<double> before =
      numbers_in(element, handed_poison ? poison(comparison.actual.size()) : output->before);
  std::vector<double> tolerances(expected.size());
  for (std::size_t i = 0; i < tolerances.size(); ++i) tolerances[i] = tolerance_at(comparison, i);
  const Diagnosis diagnosis =
      diagnose({.name = is_known ? output->passed.name : "the result",
                .actual = actual,
                .expected = expected,
                .before = before,
                .handed_poison = handed_poison,
                .poison = numbers_in(element, poison(8)).front(),
                .tolerance = tolerances.empty() ? 0 : std::ranges::max(tolerances),
                .columns = comparison.columns,
                .tolerances = tolerances});
  current.judged.account = diagnosis.account;
  current.judged.output = is_known ? output->passed.name : "";
  current.judged.first_wrong = diagnosis.first_wrong;
  current.judged.wrong_share = diagnosis.wrong_share;
  current.judged.has_unwritten = diagnosis.has_unwritten;
  current.judged.cells = diagnosis.cells;
}

}  // namespace

CurrentCase& current_case() {
  static CurrentCase current;
  return current;
}

Trial::Trial() : state_(current_case().given.seed) {
  for (const Size& size : current_case().given.sizes) state_ = random() ^ size.value;
}

Trial::Stage Trial::stage() const {
  const Mode mode = current_case().given.mode;
  if (mode == Mode::strict) return Stage::safety;
  if (mode == Mode::traffic) return Stage::traffic;
  return mode == Mode::timed ? Stage::timing : Stage::results;
}

void Trial::present(std::vector<StandIn> devices) {
  refuse_in_template("present()");
  const auto is_far = [](const StandIn& each) { return each.platform >= max_stand_ins; };
  if (devices.size() > max_stand_ins || std::ranges::any_of(devices, is_far)) {
    throw Error("a check can present at most {0} devices, on {0} platforms", max_stand_ins);
  }
  for (const StandIn& each : devices) {
    const std::size_t width = each.sub_group_size;
    if (width != 0 && (width < 4 || width > 64 || !std::has_single_bit(width)))
      throw Error("a stand-in's sub-groups have 4, 8, 16, 32 or 64 work-items, not {}", width);
  }
  stand_ins_ = std::move(devices);
}

std::optional<Conduct> Trial::conduct() const {
  refuse_in_template("conduct()");
  if (stage() != Stage::safety && stage() != Stage::traffic) return std::nullopt;
  return fetch_conduct();
}

void Trial::refuse(const std::string& code, Line line, const std::string& message) const {
  const std::optional<Code> known = code_named(code);
  if (!known) throw Error("`{}` is not the code of a finding; `cltutor explain` lists them", code);
  std::vector<Fault>& refusals = current_case().judged.refusals;
  if (std::ranges::count(refusals, *known, &Fault::code) != 0) return;
  refusals.push_back(
      {.code = *known,
       .statement = {"text.authored", {{"text", message}}, conduct_reader().place_of(line)}});
}

std::size_t Trial::size(const std::string& name) const {
  const std::vector<Size>& sizes = current_case().given.sizes;
  const auto found = std::ranges::find(sizes, name, &Size::name);
  if (found == sizes.end()) throw Error("`{}` is not among the sizes in exercise.toml", name);
  return found->value;
}

std::string Trial::choice(const std::string& name) const {
  const Draw& draw = current_case().given.draw;
  if (!draw.contains(name)) throw Error("`{}` is not among the choices in template.toml", name);
  return draw.at(name);
}

int Trial::number(const std::string& name) const {
  const std::string text = choice(name);
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0')
    throw Error("`{}` is {}, which is no whole number", name, text);
  return value;
}

std::uint64_t Trial::random() {
  return mixed(state_ += random_step);
}

std::vector<float> Trial::random_floats(std::size_t count) {
  return random_values<float>(state_, count, [](std::uint64_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-23F - 1;
  });
}

std::vector<std::uint32_t> Trial::random_words(std::size_t count, std::uint64_t bound) {
  return random_values<std::uint32_t>(state_, count, [bound](std::uint64_t bits) {
    return static_cast<std::uint32_t>((bits >> 32) * bound >> 32);
  });
}

void Trial::call(std::span<const Passed> arguments) {
  if (current_case().given.is_recorded) return record_call(arguments);
  Call call{.arguments = {}, .stand_ins = stand_ins_};
  std::size_t offset = 0;
  for (const Passed& passed : arguments) {
    call.arguments.push_back(describe(passed, offset));
    exchange_file().write(offset, passed.sent);
    offset += call.arguments.back().bytes;
    if (passed.received.empty()) continue;
    current_case().outputs.push_back({passed, {passed.sent.begin(), passed.sent.end()}});
  }
  tell_grader(call);
  if (!hear_grader()) std::_Exit(0);

  std::string& outputs = current_case().judged.output_digest;
  const Argument* argument = call.arguments.data();
  for (const Passed& passed : arguments) {
    exchange_file().read(argument++->offset, passed.received);
    if (current_case().given.mode == Mode::timed) continue;  // No two such runs are compared.
    outputs +=
        digest({reinterpret_cast<const char*>(passed.received.data()), passed.received.size()});
  }
}

bool agrees(const Comparison& comparison) {
  if (current_case().given.is_recorded) {
    record_comparison(comparison);
    return true;
  }
  if (comparison.actual.size() != comparison.expected.size()) {
    throw Error("the output and its reference differ in length");
  }
  const double wrong_share = with_type(comparison.element, [&]<typename T>(T, const char*) {
    const std::span<const T> actual = view_as<T>(comparison.actual);
    const std::span<const T> expected = view_as<T>(comparison.expected);
    if (!comparison.tolerances.empty() && comparison.tolerances.size() != actual.size()) {
      throw Error("the output and its tolerances differ in length");
    }
    const std::size_t wrong = count_in_slices<T>(actual.size(), [=, &comparison](std::size_t i) {
      if (actual[i] == expected[i]) return false;
      const double tolerance = tolerance_at(comparison, i);
      const double error = std::abs(static_cast<double>(actual[i]) - expected[i]);
      return tolerance == 0 || !(error <= tolerance);
    });
    if (wrong == 0) return 0.0;
    // Zeros that are right tell nothing of who did the work, and may be most of an output.
    const std::size_t telling = count_in_slices<T>(
        actual.size(), [=](std::size_t i) { return actual[i] != 0 || expected[i] != 0; });
    return static_cast<double>(wrong) / static_cast<double>(telling);
  });
  if (wrong_share == 0) {
    note_right_output(comparison);
    return true;
  }
  Judged& judged = current_case().judged;
  judged.worst_share = std::max(judged.worst_share, wrong_share);
  ++current_case().mismatches;
  const Mode mode = current_case().given.mode;
  // These runs are meant to go wrong, so there is nothing to explain.
  if (mode == Mode::spoil || mode == Mode::alter) {
    judged.account = {{"wrong.value", {{"name", "the result"}}}};
    judged.wrong_share = std::max(judged.wrong_share, wrong_share);
  } else if (judged.account.empty()) {
    explain(comparison);
  }
  return false;
}

}  // namespace cltutor::check
