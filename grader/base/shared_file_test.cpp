#include "base/shared_file.hpp"

#include <cltutor/catch.hpp>
#include <unistd.h>

#include <numeric>
#include <vector>

#include "base/os.hpp"

namespace cltutor {

TEST_CASE("a shared file holds what was last written to each place, and cannot shrink") {
  const Descriptor descriptor = os::growing_file_in_memory();
  SharedFile file(descriptor.get());
  std::vector<std::byte> expected;
  constexpr std::size_t large = 4 << 20;
  const std::initializer_list<std::pair<std::size_t, std::size_t>> writes{
      {0, 1000}, {1, large}, {5003, large + 3}, {7, 0}, {4096, 9}, {17 * large, large}, {2, large}};
  for (const auto& [offset, count] : writes) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0x01010101 + offset);
    const std::span bytes = std::as_bytes(std::span(numbers));
    file.write(offset, bytes);
    expected.resize(std::max(expected.size(), offset + bytes.size()));
    std::copy(bytes.begin(), bytes.end(), &expected[offset]);
  }
  CHECK(ftruncate(descriptor.get(), 0) != 0);
  std::vector<std::byte> found(lseek(descriptor.get(), 0, SEEK_END));
  SharedFile(descriptor.get()).read(0, found);
  CHECK((found == expected));
}

}  // namespace cltutor
