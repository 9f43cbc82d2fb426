#include "children/student/tape.hpp"

#include <cltutor/catch.hpp>

#include <algorithm>
#include <numeric>

using cltutor::tracer::Tape;

namespace {

std::vector<int> counting(int first, std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Tape::Bytes bytes_of(const std::vector<int>& values) {
  return std::as_bytes(std::span(values));
}

}  // namespace

TEST_CASE("rows that the host has padded are found in the input") {
  const std::vector<int> input = counting(1000, 60);
  Tape tape;
  tape.skip(8);
  tape.append(bytes_of(input));
  std::vector<int> padded(63);
  for (long row = 0; row < 3; ++row) std::copy_n(&input[20 * row], 20, &padded[21 * row]);

  const std::vector<Tape::Piece> pieces = tape.trace_upload(bytes_of(padded));
  REQUIRE(pieces.size() == 6);
  for (std::size_t row = 0; row < 3; ++row) {
    CHECK(pieces[2 * row].offset == 84 * row);
    CHECK(pieces[2 * row].on_tape == 8 + 80 * row);
    CHECK(pieces[2 * row + 1].pattern.size() == 4);
  }
}

TEST_CASE("of two equal downloads, the later one is the source") {
  const std::vector<int> data = counting(5, 16);
  Tape tape;
  tape.append(bytes_of(data));
  tape.append(bytes_of(data));
  CHECK(tape.trace_upload(bytes_of(data)).at(0).on_tape == 64);
}

TEST_CASE("a constant is not taken for data that happens to equal it") {
  std::vector<int> download(100);
  download[50] = 1;
  Tape tape;
  tape.append(bytes_of(download));
  for (const std::vector<int>& constant : {std::vector<int>(40), std::vector{0, 1, 0}}) {
    for (const Tape::Piece& piece : tape.trace_upload(bytes_of(constant))) CHECK(!piece.on_tape);
  }
  CHECK(tape.trace_output(bytes_of({1})).at(0).on_tape == 200);
}

TEST_CASE("what the host has computed is kept whole") {
  Tape tape;
  tape.append(bytes_of(counting(0, 100)));
  const std::vector<int> computed = counting(500, 100);
  std::vector<std::byte> kept;
  for (const Tape::Piece& piece : tape.trace_upload(bytes_of(computed)))
    kept.insert(kept.end(), piece.pattern.begin(), piece.pattern.end());
  CHECK(std::ranges::equal(kept, bytes_of(computed)));
}
