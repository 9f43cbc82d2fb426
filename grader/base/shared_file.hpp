#pragma once

#include <span>

namespace cltutor {

/// A child's view of a file from `os::growing_file_in_memory`, through which it hands large arrays
/// to another. The copying is shared out among the cores.
class SharedFile {
 public:
  explicit SharedFile(int descriptor) : descriptor_(descriptor) {}
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile() { unmap(); }

  void write(std::size_t offset, std::span<const std::byte> bytes);
  void read(std::size_t offset, std::span<std::byte> bytes) const;

 private:
  void unmap();

  int descriptor_;
  std::span<std::byte> mapping_;
};

}  // namespace cltutor
