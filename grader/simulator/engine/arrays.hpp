#pragma once

#include "simulator/engine/shelf.hpp"
#include "simulator/engine/warp.hpp"

namespace cltutor::simulator {

struct Image;

/// A set of bytes of one storage. Taking them out costs only as much as the stretch that they span.
class ByteSet {
 public:
  void make_room(std::size_t bytes) { words_.make_room(bytes / 64 + 1); }

  void add(std::size_t begin, std::size_t end) {
    const std::size_t first = begin / 64;
    const std::size_t last = (end - 1) / 64;
    low_ = std::min(low_, first);
    high_ = std::max(high_, last + 1);
    const std::uint64_t from = ~std::uint64_t{0} << begin % 64;
    const std::uint64_t upto = ~std::uint64_t{0} >> (63 - (end - 1) % 64);
    words_[first] |= first == last ? from & upto : from;
    if (first == last) return;
    std::fill(&words_[first + 1], &words_[last], ~std::uint64_t{0});
    words_[last] |= upto;
  }

  /// Moves them into `ranges`, and returns how many there were.
  std::size_t take(ByteRanges& ranges);

 private:
  Zeroed<std::uint64_t> words_;
  std::size_t low_ = SIZE_MAX;
  std::size_t high_ = 0;
};

/// What the engine keeps beside a storage. Launches use it in turn, and leave it clean.
struct Shadow {
  History history;
  std::optional<Shelf> shelf;
  bool checks_races = false;
  unsigned grain_shift = 0;  ///< From a byte to its cell in the history.

  ByteSet loaded;
  ByteSet loaded_as_constant;
  ByteSet stored;
  ByteSet updated;
  Zeroed<std::uint32_t> updates;             ///< Atomics on each word.
  std::vector<std::uint16_t> storing_items;  ///< Of local memory, for each byte.
};

/// What a pointer can point into: a buffer, an image or a variable.
struct Array {
  std::string name{};
  Element element{};
  AddressSpace space = AddressSpace::global;
  Pointer base = 0;
  std::size_t bytes = 0;
  Storage* storage = nullptr;  ///< Null for a private one, which lies in its warp's workspace.
  std::size_t offset = 0;      ///< Within that. Each lane's private one follows the last.
  bool is_readable = true;
  bool is_writable = true;
  const Image* image = nullptr;

  [[nodiscard]] std::int64_t index_at(std::int64_t byte) const {
    const auto size = static_cast<std::int64_t>(element.bytes);
    return (byte < 0 ? byte - size + 1 : byte) / size;
  }
};

/// One access of the lanes of a warp, as far as they stay within one array.
struct Request {
  const Step* step = nullptr;
  std::uint32_t site = 0;
  Access access = Access::load;
  std::size_t bytes = 0;
  bool is_further_pixel = false;  ///< One read of an image may blend several.

  Warp* warp = nullptr;
  const Array* array = nullptr;
  Mask mask = 0;
  unsigned count = 0;
  // Of each that takes part. These are set before they are read, and clearing them would be slow.
  std::array<std::uint8_t, max_lanes> lanes;
  std::array<std::uint64_t, max_lanes> offsets;  ///< In the storage.

  Request(const Step& of, std::uint32_t at, Access kind, std::size_t size, Warp& by)
      : step(&of), site(at), access(kind), bytes(size), warp(&by) {}

  /// Within the array, for the lane that stands at `index` in those two.
  [[nodiscard]] std::int64_t byte_of(unsigned index) const {
    const std::size_t own = array->storage == nullptr ? lanes[index] * array->bytes : 0;
    return static_cast<std::int64_t>(offsets[index] - array->offset - own);
  }
  [[nodiscard]] Storage& storage() const {
    return array->storage != nullptr ? *array->storage : warp->workspace->privates;
  }
};

/// Gives fresh memory a value that spoils any result which depends on it.
void fill_undefined(Storage& storage, std::size_t offset, std::size_t bytes);

}  // namespace cltutor::simulator
