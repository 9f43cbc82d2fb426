#include "base/slices.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <new>

#include "base/os.hpp"

namespace cltutor {

void in_slices(std::size_t count, std::size_t element_bytes,
               const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t least_bytes = 1 << 20;
  constexpr std::size_t most_slices = 8;
  const std::size_t worth = std::min(count * element_bytes / least_bytes, most_slices);
  const std::size_t slices = worth < 2 ? 1 : std::min(worth, os::usable_cores());
  std::vector<std::future<void>> others;
  // Where no thread can be had, the slice is done when it is waited for.
  for (std::size_t i = 1; i < slices; ++i)
    others.push_back(std::async([&, i] { work(count * i / slices, count * (i + 1) / slices); }));
  work(0, count / slices);
  for (std::future<void>& each : others) each.get();
}

void write_in_slices(int descriptor, std::size_t offset, std::span<const std::byte> bytes) {
  // Writers of one file take turns, unless they go through mappings, which cost more to set up.
  constexpr std::size_t worth_mapping = 16 << 20;
  if (bytes.size() < worth_mapping) return write_at(descriptor, offset, bytes);
  write_at(descriptor, offset + bytes.size() - 1, bytes.last(1));  // No mapping can extend a file.
  in_slices(bytes.size(), 1, [&](std::size_t begin, std::size_t end) {
    const std::size_t lead = (offset + begin) % getpagesize();
    const std::size_t size = lead + end - begin;
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                             static_cast<off_t>(offset + begin - lead));
    if (start == MAP_FAILED) throw std::bad_alloc();
    const std::span pages(static_cast<std::byte*>(start), size);
    os::take_pages(pages);
    std::memcpy(&pages[lead], &bytes[begin], end - begin);
    munmap(start, size);
  });
}

void read_in_slices(int descriptor, std::size_t offset, std::span<std::byte> bytes) {
  in_slices(bytes.size(), 1, [&](std::size_t begin, std::size_t end) {
    read_at(descriptor, offset + begin, bytes.subspan(begin, end - begin));
  });
}

}  // namespace cltutor
