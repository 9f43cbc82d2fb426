#include "children/student/tape.hpp"

#include <algorithm>
#include <cstring>

namespace cltutor::tracer {
namespace {

constexpr std::size_t tape_word = 4;
/// Fewer bytes than these may be equal by chance.
constexpr std::size_t telling_bytes = 32;

std::optional<std::size_t> offset_in(Tape::Bytes whole, Tape::Bytes part) {
  const void* const found = memmem(whole.data(), whole.size(), part.data(), part.size());
  if (found == nullptr) return std::nullopt;
  return static_cast<const std::byte*>(found) - whole.data();
}

/// How many bytes at the start are the first word, repeated.
std::size_t repeated_start(Tape::Bytes data) {
  if (data.size() <= tape_word) return data.size();
  const auto other = std::mismatch(data.begin() + tape_word, data.end(), data.begin()).first;
  return static_cast<std::size_t>(other - data.begin()) / tape_word * tape_word;
}

}  // namespace

void Tape::append(Bytes bytes) {
  stretches_.insert(stretches_.begin(), {size_, {bytes.begin(), bytes.end()}});
  size_ += bytes.size();
}

std::optional<std::size_t> Tape::find_whole(Bytes data, bool may_be_part) const {
  for (const Stretch& each : stretches_) {
    if (!may_be_part && each.bytes.size() != data.size()) continue;
    if (const auto offset = offset_in(each.bytes, data)) return each.start + *offset;
  }
  return std::nullopt;
}

Tape::Piece Tape::longest_start(Bytes data) const {
  if (const auto whole = find_whole(data, data.size() >= telling_bytes))
    return {.bytes = data.size(), .on_tape = whole};
  Piece best;
  if (data.size() < telling_bytes) return best;
  for (const Stretch& each : stretches_) {
    const auto offset = offset_in(each.bytes, data.first(telling_bytes));
    if (!offset) continue;
    const auto other = std::ranges::mismatch(data, Bytes(each.bytes).subspan(*offset)).in1;
    const auto bytes = static_cast<std::size_t>(other - data.begin()) / tape_word * tape_word;
    if (bytes > best.bytes) best = {.bytes = bytes, .on_tape = each.start + *offset};
  }
  return best;
}

std::vector<Tape::Piece> Tape::trace_upload(Bytes data) const {
  // Padding is a word or two, repeated. After more than that, the search is given up.
  constexpr std::size_t most_misses = 4;
  std::vector<Piece> pieces;
  for (std::size_t done = 0, misses = 0; done < data.size(); done += pieces.back().bytes) {
    const Bytes rest = data.subspan(done);
    const std::size_t repeated = repeated_start(rest);
    Piece piece = longest_start(rest);
    misses = piece.bytes > repeated ? 0 : misses + 1;
    if (misses > most_misses) {
      piece = {.bytes = rest.size(), .pattern = rest};
    } else if (misses > 0) {
      piece = {.bytes = repeated, .pattern = rest.first(std::min(repeated, tape_word))};
    }
    piece.offset = done;
    pieces.push_back(piece);
  }
  return pieces;
}

std::vector<Tape::Piece> Tape::trace_output(Bytes data) const {
  const auto whole = data.empty() ? std::nullopt : find_whole(data, true);
  return whole ? std::vector{Piece{.bytes = data.size(), .on_tape = whole}} : trace_upload(data);
}

}  // namespace cltutor::tracer
