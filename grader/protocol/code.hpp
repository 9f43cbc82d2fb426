#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace cltutor {

/// The kinds of finding, causes before their consequences. Reports keep this order.
enum class Code {
  compile_error,
  kernel_build_error,
  api_error,
  out_of_bounds,
  misaligned,
  barrier_divergence,
  access_flag,
  missing_wait,
  unordered_commands,
  host_pointer_unsynced,
  map_misuse,
  data_race,
  uninitialized_read,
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
  timing_shape,
};

inline constexpr auto code_names = std::to_array<std::string_view>({
    "compile-error",
    "kernel-build-error",
    "api-error",
    "out-of-bounds",
    "misaligned",
    "barrier-divergence",
    "access-flag",
    "missing-wait",
    "unordered-commands",
    "host-pointer-unsynced",
    "map-misuse",
    "data-race",
    "uninitialized-read",
    "crash",
    "timeout",
    "limit",
    "not-on-device",
    "wrong-result",
    "low-parallelism",
    "not-portable",
    "uncoalesced",
    "bank-conflict",
    "wrong-memory-space",
    "redundant-global-traffic",
    "atomic-contention",
    "private-spill",
    "branch-divergence",
    "redundant-transfer",
    "rebuilt-program",
    "needless-wait",
    "timing-shape",
});
static_assert(code_names.size() == static_cast<std::size_t>(Code::timing_shape) + 1);

constexpr std::string_view name_of(Code code) {
  return code_names.at(static_cast<std::size_t>(code));
}

constexpr std::optional<Code> code_named(std::string_view name) {
  for (std::size_t i = 0; i < code_names.size(); ++i) {
    if (code_names.at(i) == name) return static_cast<Code>(i);
  }
  return std::nullopt;
}

/// Whether a program with this finding can still be right and safe.
constexpr bool is_about_speed(Code code) {
  return code >= Code::low_parallelism && code != Code::not_portable;
}

}  // namespace cltutor
