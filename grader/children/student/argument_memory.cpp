#include "children/student/argument_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <new>
#include <vector>

#include "base/messages/message.hpp"
#include "base/os.hpp"
#include "base/slices.hpp"

// These exist only in a build with AddressSanitizer.
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);

namespace cltutor::runner {
namespace {

constexpr std::size_t watched_bytes = 256;
constexpr std::size_t spare_bytes = 2 << 20;

/// By size. Timing makes the same few calls again and again, and new pages would take most of its
/// time.
std::multimap<std::size_t, std::byte*> kept_mappings;

std::span<std::byte> mapping_for(std::size_t bytes) {
  // Untouched pages cost nothing.
  const std::size_t size = 4 * std::bit_ceil(bytes) + spare_bytes;
  if (const auto kept = kept_mappings.extract(size)) return {kept.mapped(), size};
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::span pages(static_cast<std::byte*>(start), size);
  // Only large arrays would get them, which would bend the curve of a kernel that works in place.
  if (!child_setup().profiling) os::prefer_large_pages(pages.first(bytes));
  const std::size_t page = getpagesize();
  in_slices(bytes / page, page, [&](std::size_t begin, std::size_t end) {
    os::take_pages(pages.subspan(begin * page, (end - begin) * page));
  });
  return pages;
}

void poison(std::span<std::byte> pages, std::size_t begin, std::size_t end) {
  for (; begin < end && begin % sizeof poison_word != 0; ++begin) pages[begin] = poison_byte(begin);
  auto* const words = reinterpret_cast<std::uint32_t*>(&pages[begin]);
  in_slices((end - begin + 3) / 4, sizeof poison_word,
            [words](std::size_t first, std::size_t last) {
              std::fill(words + first, words + last, poison_word);
            });
}

}  // namespace

ArgumentMemory::ArgumentMemory(Argument argument)
    : argument_(std::move(argument)), pages_(mapping_for(argument_.bytes)) {
  const bool is_given = argument_.role != Argument::Role::out;
  if (is_given) exchange_file().read(argument_.offset, bytes());
  poison(pages_, is_given ? argument_.bytes : 0, argument_.bytes + watched_bytes);
  if (__asan_poison_memory_region != nullptr) {
    __asan_poison_memory_region(&pages_[argument_.bytes], watched_bytes);
  }
}

ArgumentMemory::~ArgumentMemory() {
  if (__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(&pages_[argument_.bytes], watched_bytes);
  }
  if (child_setup().profiling) {
    kept_mappings.emplace(pages_.size(), pages_.data());
  } else {
    munmap(pages_.data(), pages_.size());
  }
}

void ArgumentMemory::check() const {
  for (std::size_t i = argument_.bytes; i < argument_.bytes + watched_bytes; ++i) {
    if (pages_[i] == poison_byte(i)) continue;
    tell_grader(Fault{.code = Code::out_of_bounds,
                      .statement = {"host.past_argument", {{"bytes", argument_.bytes}}},
                      .buffer = argument_.name});
    break;
  }
  if (argument_.role != Argument::Role::in) return;
  std::vector<std::byte> given(argument_.bytes);
  exchange_file().read(argument_.offset, given);
  if (given.empty() || std::memcmp(given.data(), pages_.data(), given.size()) == 0) return;
  tell_grader(Fault{
      .code = Code::wrong_result, .statement = {"host.changed_input"}, .buffer = argument_.name});
}

void ArgumentMemory::hand_back() const {
  if (argument_.is_output()) exchange_file().write(argument_.offset, bytes());
}

}  // namespace cltutor::runner
