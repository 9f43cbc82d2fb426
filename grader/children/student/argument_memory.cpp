#include "children/student/argument_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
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
constexpr std::size_t spare_bytes = 1 << 20;

void poison(std::span<std::byte> pages, std::size_t begin, std::size_t end) {
  for (; begin < end && begin % sizeof poison_word != 0; ++begin) pages[begin] = poison_byte(begin);
  std::fill_n(reinterpret_cast<std::uint32_t*>(&pages[begin]), (end - begin + 3) / 4, poison_word);
}

}  // namespace

ArgumentMemory::ArgumentMemory(Argument argument) : argument_(std::move(argument)) {
  // Untouched pages cost nothing.
  const std::size_t size = 4 * argument_.bytes + spare_bytes;
  void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  pages_ = {static_cast<std::byte*>(pages), size};

  const std::size_t page = getpagesize();
  in_slices(argument_.bytes / page, page, [&](std::size_t begin, std::size_t end) {
    os::take_pages(pages_.subspan(begin * page, (end - begin) * page));
  });
  const bool is_given = argument_.role != Argument::Role::out;
  if (is_given) read_in_slices(exchange_descriptor, argument_.offset, bytes());
  poison(pages_, is_given ? argument_.bytes : 0, argument_.bytes + watched_bytes);
  if (__asan_poison_memory_region != nullptr) {
    __asan_poison_memory_region(&pages_[argument_.bytes], watched_bytes);
  }
}

ArgumentMemory::~ArgumentMemory() {
  if (__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(&pages_[argument_.bytes], watched_bytes);
  }
  munmap(pages_.data(), pages_.size());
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
  read_at(exchange_descriptor, argument_.offset, given);
  if (given.empty() || std::memcmp(given.data(), pages_.data(), given.size()) == 0) return;
  tell_grader(Fault{
      .code = Code::wrong_result, .statement = {"host.changed_input"}, .buffer = argument_.name});
}

void ArgumentMemory::hand_back() const {
  if (argument_.is_output()) write_in_slices(exchange_descriptor, argument_.offset, bytes());
}

}  // namespace cltutor::runner
