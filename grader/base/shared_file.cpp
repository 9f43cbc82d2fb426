#include "base/shared_file.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "base/files.hpp"
#include "base/slices.hpp"

namespace cltutor {

void SharedFile::unmap() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  mapping_ = {};
}

void SharedFile::write(std::size_t offset, std::span<const std::byte> bytes) {
  // Writers of one file take turns, unless they go through a mapping. That is slow at first, so it
  // pays only for a GPU's timed arrays, which are large and come again and again.
  constexpr std::size_t worth_mapping = 16 << 20;
  if (bytes.size() < worth_mapping) return write_at(descriptor_, offset, bytes);
  const std::size_t end = offset + bytes.size();
  write_at(descriptor_, end - 1, bytes.last(1));  // A mapping cannot make the file longer.
  if (end > mapping_.size()) {
    unmap();
    const std::size_t size = 4 * end;  // With room for the arrays behind this one.
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    mapping_ = {static_cast<std::byte*>(start), size};
  }
  in_slices(bytes.size(), 1, [&](std::size_t first, std::size_t last) {
    std::memcpy(&mapping_[offset + first], &bytes[first], last - first);
  });
}

void SharedFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  in_slices(bytes.size(), 1, [&](std::size_t first, std::size_t last) {
    read_at(descriptor_, offset + first, bytes.subspan(first, last - first));
  });
}

}  // namespace cltutor
