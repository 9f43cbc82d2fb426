#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace cltutor {

/// What a finding is about. `code_table` says all that follows from it.
enum class Code {
  compile_error,
  kernel_build_error,
  compiler_warning,
  api_error,
  out_of_bounds,
  misaligned,
  barrier_divergence,
  deadlock,
  access_flag,
  missing_wait,
  unordered_commands,
  host_pointer_unsynced,
  map_misuse,
  data_race,
  uninitialized_read,
  undefined_operation,
  crash,
  timeout,
  limit,
  not_on_device,
  wrong_result,
  low_parallelism,
  not_portable,
  uncoalesced,
  bank_conflict,
  wrong_memory_space,
  redundant_global_traffic,
  atomic_contention,
  private_spill,
  branch_divergence,
  redundant_transfer,
  rebuilt_program,
  needless_wait,
  idle_launch,
  leak,
  timing_shape,
  not_replayable,
  too_slow,
};

/// `order` is a broken rule about when commands run, and `outcome` is how a run ended.
enum class CodeKind { build, rule, order, outcome, speed };

/// The points that an error costs. Right and safe code may keep those that are not for technique.
enum class Forfeit { all, technique };

struct CodeFacts {
  Code code;
  std::string_view name;
  CodeKind kind;
  int rank;  ///< Reports list the lower first, so that causes stand before their consequences.
  Forfeit forfeit;
};

inline constexpr auto code_table = [] {
  using enum CodeKind;
  using enum Forfeit;
  return std::to_array<CodeFacts>({
      {Code::compile_error, "compile-error", build, 10, all},
      {Code::kernel_build_error, "kernel-build-error", build, 20, all},
      {Code::compiler_warning, "compiler-warning", build, 30, all},
      {Code::api_error, "api-error", rule, 40, all},
      {Code::out_of_bounds, "out-of-bounds", rule, 50, all},
      {Code::misaligned, "misaligned", rule, 60, all},
      {Code::barrier_divergence, "barrier-divergence", rule, 70, all},
      {Code::deadlock, "deadlock", rule, 75, all},
      {Code::access_flag, "access-flag", rule, 80, all},
      {Code::missing_wait, "missing-wait", order, 90, all},
      {Code::unordered_commands, "unordered-commands", order, 100, all},
      {Code::host_pointer_unsynced, "host-pointer-unsynced", order, 110, all},
      {Code::map_misuse, "map-misuse", order, 120, all},
      {Code::data_race, "data-race", rule, 130, all},
      {Code::uninitialized_read, "uninitialized-read", rule, 140, all},
      {Code::undefined_operation, "undefined-operation", rule, 145, all},
      {Code::crash, "crash", outcome, 150, all},
      {Code::timeout, "timeout", outcome, 160, all},
      {Code::limit, "limit", outcome, 170, all},
      {Code::not_on_device, "not-on-device", rule, 180, all},
      {Code::wrong_result, "wrong-result", outcome, 190, all},
      {Code::not_replayable, "not-replayable", rule, 195, all},
      {Code::too_slow, "too-slow", speed, 198, technique},
      {Code::low_parallelism, "low-parallelism", speed, 200, technique},
      {Code::not_portable, "not-portable", rule, 210, all},
      {Code::uncoalesced, "uncoalesced", speed, 220, technique},
      {Code::bank_conflict, "bank-conflict", speed, 230, technique},
      {Code::wrong_memory_space, "wrong-memory-space", speed, 240, technique},
      {Code::redundant_global_traffic, "redundant-global-traffic", speed, 250, technique},
      {Code::atomic_contention, "atomic-contention", speed, 260, technique},
      {Code::private_spill, "private-spill", speed, 270, technique},
      {Code::branch_divergence, "branch-divergence", speed, 280, technique},
      {Code::redundant_transfer, "redundant-transfer", speed, 290, technique},
      {Code::rebuilt_program, "rebuilt-program", speed, 300, technique},
      {Code::needless_wait, "needless-wait", speed, 310, technique},
      {Code::idle_launch, "idle-launch", speed, 313, technique},
      {Code::leak, "leak", speed, 316, technique},
      {Code::timing_shape, "timing-shape", speed, 320, technique},
  });
}();

constexpr const CodeFacts& facts_of(Code code) {
  return *std::ranges::find(code_table, code, &CodeFacts::code);
}

/// By the enumerator's value, as the other tables of names are.
inline constexpr auto code_names = [] {
  std::array<std::string_view, code_table.size()> names{};
  for (const CodeFacts& each : code_table)
    names.at(static_cast<std::size_t>(each.code)) = each.name;
  return names;
}();

constexpr std::string_view name_of(Code code) {
  return facts_of(code).name;
}

constexpr std::optional<Code> code_named(std::string_view name) {
  const auto* const found = std::ranges::find(code_table, name, &CodeFacts::name);
  return found == code_table.end() ? std::nullopt : std::optional(found->code);
}

/// Whether a program with this error can still be right and safe.
constexpr bool is_about_speed(Code code) {
  return facts_of(code).forfeit == Forfeit::technique;
}

}  // namespace cltutor
