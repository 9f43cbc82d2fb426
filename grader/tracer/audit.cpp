#include "tracer/audit.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "tracer/state.hpp"

namespace cltutor::tracer {
namespace {

struct Audit {
  std::vector<std::byte> inputs;
  std::vector<std::byte> uploads;
  bool launched = false;
  bool results_came_back = false;
};
Audit audit;

bool holds(std::span<const std::byte> haystack, std::span<const std::byte> needle) {
  return memmem(haystack.data(), haystack.size(), needle.data(), needle.size()) != nullptr;
}

bool is_one_word_repeated(std::span<const std::byte> bytes) {
  return std::ranges::equal(bytes.subspan(4), bytes.first(bytes.size() - 4));
}

}  // namespace

void begin_audit() {
  audit = {};
  if (state().mode != Mode::audit) return;
  for (const Region& region : state().regions) {
    if (!region.argument.is_input()) continue;
    audit.inputs.insert(audit.inputs.end(), region.bytes.begin(), region.bytes.end());
  }
}

void audit_upload(std::span<const std::byte> bytes) {
  constexpr std::size_t max_kept = std::size_t{256} << 20;
  if (state().mode != Mode::audit || audit.results_came_back) return;
  if (audit.uploads.size() + bytes.size() > max_kept) return;
  audit.uploads.insert(audit.uploads.end(), bytes.begin(), bytes.end());
}

void audit_launch() {
  audit.launched = true;
}

void audit_download() {
  audit.results_came_back = audit.launched;
}

bool answer_was_uploaded() {
  // Random data does not repeat a window this long by chance.
  constexpr std::size_t window_bytes = 32;
  constexpr std::size_t windows = 7;
  if (audit.uploads.empty()) return false;
  return std::ranges::any_of(state().regions, [](const Region& region) {
    const std::size_t step = region.bytes.size() / (windows + 1) / window_bytes * window_bytes;
    if (!region.argument.is_output() || step == 0) return false;
    std::size_t found = 0;
    for (std::size_t i = 1; i <= windows; ++i) {
      const auto window = region.bytes.subspan(i * step, window_bytes);
      if (is_one_word_repeated(window)) continue;
      if (holds(audit.uploads, window) && !holds(audit.inputs, window)) ++found;
    }
    return found > windows / 2;
  });
}

}  // namespace cltutor::tracer
