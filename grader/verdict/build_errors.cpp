#include "verdict/build_errors.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "course/submission.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_shown = 3;

struct Diagnostic {
  enum class Kind { context, warning, error };

  Place place;
  Kind kind = Kind::context;
  std::string text;

  [[nodiscard]] Remark at(const Place& where) const {
    return {"build.says", {{"text", excerpt(text, 1)}}, where};
  }
};

bool is_number(const std::string& text) {
  return !text.empty() && text.size() < 9 &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isdigit(c) != 0; });
}

/// "FILE:LINE:COLUMN: error: TEXT" from gcc, clang and NVIDIA; "error: FILE:LINE:COLUMN: TEXT" from
/// POCL; "In file included from FILE:LINE".
std::vector<Diagnostic> parse_diagnostics(const std::string& log) {
  using enum Diagnostic::Kind;
  std::vector<Diagnostic> diagnostics;
  for (std::string line : lines_of(log)) {
    if (line.starts_with(' ') && !trim(line).starts_with("from ")) continue;  // Quoted source.
    const auto kind = contains(line, "error: ")     ? error
                      : contains(line, "warning: ") ? warning
                                                    : context;
    const std::string label = kind == error ? "error: " : "warning: ";
    if (line.starts_with(label)) line.erase(0, label.size());
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() < 2) continue;
    const std::string number = parts[1].substr(0, parts[1].find(','));
    if (!is_number(number)) continue;
    const std::size_t from = parts[0].find("from ");
    const std::string column = parts.size() > 2 ? parts[2].substr(0, parts[2].find(' ')) : "";
    std::string text = trim(join(std::span(parts).subspan(is_number(column) ? 3 : 2), ":"));
    if (const std::size_t at = text.find(label); at < 7) text.erase(0, at + label.size());
    // POCL adds where a macro was spelt, "FILE:3:5 <Spelling=FILE:1:9>: TEXT", and renames
    // built-ins.
    if (contains(line, "<Spelling=")) text = trim(line.substr(line.find(">:") + 2));
    diagnostics.push_back({{from == std::string::npos ? parts[0] : parts[0].substr(from + 5),
                            std::stoi(number), is_number(column) ? std::stoi(column) : 0},
                           kind,
                           replace_all(text, "'_cl_", "'")});
  }
  return diagnostics;
}

bool is_students(const Place& place) {
  return !fs::path(place.file).is_absolute() && place.file != "the task";
}

/// A compiler's words, and the topic that puts them plainly.
struct Saying {
  const char* topic;
  std::string_view words;
  std::string_view and_words{};
};

constexpr auto sayings_of_both =
    std::to_array<Saying>({{"build.semicolon", "expected ';'"},
                           {"build.semicolon", "expected ',' or ';'"},
                           {"build.parenthesis", "expected ')'"},
                           {"build.parenthesis", "expected ']'"},
                           {"build.brace", "expected '}'"},
                           {"build.undeclared", "undeclared identifier"},
                           {"build.undeclared", "was not declared"},
                           {"build.read_only", "read-only"},
                           {"build.no_such_member", "no member named"},
                           {"build.no_match", "no matching function"}});
constexpr auto sayings_of_host =
    std::to_array<Saying>({{"build.int_size", "ambiguous", "Buffer"},
                           {"build.as_the_task", "differ only in their return type"},
                           {"build.no_return", "[-Werror=return-type]"}});
constexpr auto sayings_of_kernel =
    std::to_array<Saying>({{"build.cpp_in_kernel", "undeclared identifier 'std'"},
                           {"build.abs_of_float", "call to 'abs' is ambiguous"},
                           {"build.address_space", "address space of"},
                           {"build.local_scope", "non-kernel function variable"},
                           {"build.local_scope", "outermost scope"},
                           {"build.no_doubles", "_without_cl_khr_fp64"},
                           {"build.double_constant", "undeclared identifier 'M_"},
                           {"build.size_t", "kernel parameter", "size_t"},
                           {"build.mixed_types", "call to", "is ambiguous"},
                           {"build.no_such_function", "implicit declaration of function"},
                           {"build.vector_types", "between vector"}});

Remarks in_plain_words(const std::string& error, std::span<const Saying> own) {
  for (const std::span<const Saying> sayings : {own, std::span<const Saying>(sayings_of_both)}) {
    for (const Saying& each : sayings) {
      if (contains(error, each.words) && contains(error, each.and_words)) return {{each.topic}};
    }
  }
  return {};
}

Finding judge_link_failure(const BuildEvidence& build, const Exercise& exercise) {
  Place place{host_file, 1};
  const std::string& log = build.failure->output;
  if (!contains(log, "`" + exercise.function_name() + "(")) {
    for (const std::string& line : lines_of(log)) {
      const std::size_t end = line.find(".cpp:");
      const int number = end == std::string::npos ? 0 : std::atoi(&line[end + 5]);
      if (number <= 0 || place.line != 1) continue;
      const std::size_t start = line.find_last_of("/ ", end) + 1;
      place = {line.substr(start, end + 4 - start), number};
    }
    const std::size_t start = log.find("undefined reference");
    return found(Code::compile_error,
                 {"build.undefined",
                  {{"text", excerpt(log.substr(start < log.size() ? start : 0), 1)}},
                  place});
  }

  // `nm -l` prints "ADDRESS T name(parameters)<TAB>FILE:LINE".
  std::map<std::string, std::string> defined;
  for (const std::string& line : lines_of(build.symbols)) {
    const std::size_t mark = std::min(line.find(" T "), line.find(" t "));
    if (mark == std::string::npos || !contains(line, "Lab&")) continue;
    defined[line.substr(mark + 3, line.find('(', mark) - mark - 3)] = line;
  }
  std::vector<std::string> names;
  names.reserve(defined.size());
  for (const auto& [name, line] : defined) names.push_back(name);
  const std::string closest = nearest(exercise.function_name(), names);
  if (!closest.empty())
    place.line = std::max(1, std::atoi(split(defined[closest], ':').back().c_str()));
  const char* const which = closest == exercise.function_name() ? "namesake" : "closest";
  return found(Code::compile_error,
               {"build.no_function", {{which, closest}, {"function", exercise.function}}, place});
}

/// Where a line of a kernel's log lies. `made` is the host code that built it.
Place place_in(const BuildLog& log, const Place& logged, const Place& made) {
  // Compilers name a file that the kernel includes by the folder in which they found it.
  if (logged.file.starts_with("./")) return {logged.file.substr(2), logged.line, logged.column};
  const int line = logged.line - log.lines_before;
  if (!log.source_file.empty() && line >= 1) return {log.source_file, line, logged.column};
  return {.line = logged.line, .column = logged.column, .frames = made.frames};
}

Findings as_warnings(std::vector<Diagnostic> diagnostics) {
  std::erase_if(diagnostics, [](const Diagnostic& each) {
    return each.kind != Diagnostic::Kind::warning || each.place.file.empty() ||
           !is_students(each.place);
  });
  Findings findings;
  for (const Diagnostic& each :
       std::span(diagnostics).first(std::min(max_shown, diagnostics.size()))) {
    findings.push_back(found(Code::compiler_warning,
                             {"build.warns", {{"text", excerpt(each.text, 1)}}, each.place}, {},
                             Severity::note));
  }
  return findings;
}

}  // namespace

Finding judge_host_failure(const BuildEvidence& build, const Exercise& exercise) {
  const ToolResult& tool = *build.failure;
  if (!build.symbols.empty() || contains(tool.output, "undefined reference"))
    return judge_link_failure(build, exercise);
  const Place top{host_file, 1};
  if (tool.ending.cause != Ending::Cause::exited)
    return found(Code::compile_error, {"build.past_limit", {}, top});
  // An error inside a library's template belongs to the student's line that asked for it.
  const std::vector<Diagnostic> diagnostics = parse_diagnostics(tool.output);
  const auto first_own = std::ranges::find_if(diagnostics, is_students, &Diagnostic::place);
  Place blamed = first_own == diagnostics.end() ? top : first_own->place;
  Finding finding{.code = Code::compile_error};
  for (const Diagnostic& each : diagnostics) {
    if (is_students(each.place)) blamed = each.place;
    if (each.kind != Diagnostic::Kind::error || finding.account.size() == max_shown) continue;
    finding.account.push_back(each.at(blamed));
    if (finding.account.size() > 1) continue;
    finding.place = blamed;
    const bool about_function =
        contains(each.text, exercise.function_name() + "(") &&
        (contains(each.text, "ambiguating") || contains(each.text, "'static'"));
    finding.advice = {{"build.as_the_task"}};
    if (!about_function) finding.advice = in_plain_words(each.text, sayings_of_host);
    for (Remark& remark : finding.advice) remark.figures = {{"function", exercise.function}};
  }
  if (!finding.account.empty()) return finding;
  return found(Code::compile_error, {"text.plain", {{"text", excerpt(tool.output, 10)}}, top});
}

Finding judge_kernel_build(const ApiFailure& failure) {
  Finding finding{.code = Code::kernel_build_error};
  std::string first_line_errors;
  for (const Diagnostic& each : parse_diagnostics(failure.log.text)) {
    if (each.kind != Diagnostic::Kind::error || finding.account.size() == max_shown) continue;
    const Remark said = each.at(place_in(failure.log, each.place, failure.place));
    const auto repeats = [&](const Remark& earlier) {
      return earlier.figures == said.figures && earlier.here.line == said.here.line;
    };
    if (std::ranges::any_of(finding.account, repeats)) continue;
    finding.account.push_back(said);
    finding.place = finding.account.front().here;
    // The cause may be in a line's second error.
    if (said.here.line == finding.place.line) first_line_errors += each.text + '\n';
  }
  finding.advice = in_plain_words(first_line_errors, sayings_of_kernel);
  if (finding.account.empty()) {
    finding = found(
        Code::kernel_build_error,
        {"build.driver_says",
         {{"text", excerpt(failure.log.text, 10)}},
         failure.log.source_file.empty() ? failure.place : Place{failure.log.source_file, 1}});
  }
  finding.device = failure.device;
  return finding;
}

Findings host_warnings(const std::string& output) {
  return as_warnings(parse_diagnostics(output));
}

Findings kernel_warnings(const BuildLog& log) {
  std::vector<Diagnostic> diagnostics = parse_diagnostics(log.text);
  for (Diagnostic& each : diagnostics) each.place = place_in(log, each.place, {});
  return as_warnings(std::move(diagnostics));
}

Location own_line_in(std::string text) {
  text = trim(text.substr(0, text.find(" (discriminator")));
  if (text.starts_with('#')) text = text.substr(text.rfind(' ') + 1);  // "#1 0x4 in f() file:2"
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() < 2) return {};
  for (const char* const ours : {"/usr/include/", "/usr/lib/", "/include/c++/", "/include/CL/",
                                 "sdk/cltutor/", "libsanitizer/", "../"}) {
    if (contains(parts[0], ours)) return {};
  }
  const std::string name = fs::path(parts[0]).filename();
  const int number = std::atoi(parts[1].c_str());
  if (!contains(name, ".") || name == "driver.cpp" || number <= 0) return {};
  return {fs::path(parts[0]).lexically_normal(), number};
}

}  // namespace cltutor
