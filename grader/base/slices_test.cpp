#include "base/slices.hpp"

#include <cltutor/catch.hpp>
#include <unistd.h>

#include <numeric>
#include <vector>

#include "base/os.hpp"

namespace cltutor {

TEST_CASE("slices cover each element once") {
  for (const std::size_t count : {0, 1, 7, 8, 9, 31, 1001}) {
    std::vector<int> visits(count);
    in_slices(count, 1 << 20, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) ++visits.at(i);
    });
    CHECK(visits == std::vector<int>(count, 1));
  }
}

TEST_CASE("what is written in slices is read back, and its neighbours stay") {
  const std::size_t offset = GENERATE(1, 4096, 5003);
  std::vector<std::uint32_t> numbers(GENERATE(0, 1000, 4 << 20, (4 << 20) + 3));
  std::iota(numbers.begin(), numbers.end(), 0x01010101);
  const std::span bytes = std::as_bytes(std::span(numbers));
  const std::size_t behind = GENERATE(0, 9);
  std::vector<std::byte> expected(offset + bytes.size() + behind, std::byte{0xEE});
  const Descriptor file = os::growing_file_in_memory();
  write_at(file.get(), 0, std::span(expected).first(behind == 0 ? offset : expected.size()));

  write_in_slices(file.get(), offset, bytes);
  std::ranges::copy(bytes, expected.data() + offset);
  CHECK(ftruncate(file.get(), 0) != 0);
  std::vector<std::byte> found(lseek(file.get(), 0, SEEK_END));
  read_in_slices(file.get(), 0, found);
  CHECK((found == expected));
}

}  // namespace cltutor
