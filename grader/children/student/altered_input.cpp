#include "children/student/altered_input.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <list>
#include <vector>

#include "children/student/state.hpp"

namespace cltutor::tracer {
namespace {

using Word = std::uint32_t;

inline Word word_at(std::span<const std::byte> bytes, std::size_t offset) {
  Word word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

/// One that a loop comes to a little later.
inline Word word_after(std::span<const std::byte> bytes, std::size_t offset) {
  return word_at(bytes, std::min(offset + 32 * sizeof(Word), bytes.size() - sizeof(Word)));
}

/// A hash set that is quick to fill with millions. It never holds 0, which is in any padding.
class WordSet {
 public:
  explicit WordSet(std::size_t capacity) : slots_(std::bit_ceil(capacity + capacity / 2 + 1)) {}

  void insert(Word word) { slots_[slot_of(word)] = word; }
  [[nodiscard]] bool contains(Word word) const { return slots_[slot_of(word)] != 0; }
  /// The set outgrows every cache, so it pays to say which word comes soon.
  [[gnu::always_inline]] void expect(Word word) const {
    __builtin_prefetch(&slots_[home_of(word)]);
  }

 private:
  [[nodiscard]] std::size_t home_of(Word word) const {
    return (word * 0x9E3779B97F4A7C15 >> 32) & (slots_.size() - 1);
  }
  [[nodiscard]] std::size_t slot_of(Word word) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = home_of(word);
    while (slots_[slot] != 0 && slots_[slot] != word) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<Word> slots_;
};

/// Knows the input by its values, so the host may have moved, padded, packed or widened them.
class Alteration {
 public:
  explicit Alteration(const Region& input)
      : is_bytes_(input.argument.element_bytes == 1),
        known_(2 * input.bytes.size() / input.argument.element_bytes) {
    const std::size_t step = is_bytes_ ? 1 : sizeof(Word);
    const bool is_floats = input.argument.type == "float";
    for (std::size_t at = 0; at + sizeof(Word) <= input.bytes.size(); at += step) {
      const Word soon = word_after(input.bytes, at);
      known_.expect(soon);
      if (is_floats) known_.expect(upper_half_as_double(soon));
      const Word word = word_at(input.bytes, at);
      if (word == 0) continue;
      known_.insert(word);
      if (is_bytes_) known_.insert(word & 0xFF);
      if (is_floats) known_.insert(upper_half_as_double(word));
      if (at % sizeof(Word) != 0) continue;
      ++words_;
      if (substitutes_.size() < wanted_substitutes && std::ranges::count(substitutes_, word) == 0) {
        substitutes_.push_back(word);
      }
    }
  }

  /// Returns whether anything changed.
  bool apply(std::span<std::byte> upload) {
    constexpr std::size_t block_bytes = 4096;
    const std::size_t before = replaced_;
    for (std::size_t at = 0; at < upload.size() && is_telling(); at += block_bytes) {
      apply_to_block(upload.subspan(at, std::min(block_bytes, upload.size() - at)));
    }
    return replaced_ > before;
  }

  [[nodiscard]] bool is_telling() const { return substitutes_.size() == wanted_substitutes; }
  [[nodiscard]] double share() const {
    return static_cast<double>(replaced_) / static_cast<double>(words_);
  }

 private:
  /// Values of the input itself are valid ones, and so few of them give another mean too.
  static constexpr std::size_t wanted_substitutes = 7;

  static Word upper_half_as_double(Word word) {
    return static_cast<Word>(std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(word)}) >>
                             32);
  }

  void apply_to_block(std::span<std::byte> block) {
    std::vector<std::size_t> found;
    found.reserve(block.size() / sizeof(Word));
    std::size_t words = 0;
    for (std::size_t at = 0; at + sizeof(Word) <= block.size(); at += sizeof(Word)) {
      known_.expect(word_after(block, at));
      const Word word = word_at(block, at);
      words += word != 0 ? 1 : 0;
      if (known_.contains(word)) found.push_back(at);
    }
    // Up to an eighth of other data has some input's value by chance.
    if (found.size() < 3 || 5 * found.size() < words) return;
    for (const std::size_t at : found) {
      const Word word = word_at(block, at);
      const std::size_t turn = replaced_++;
      Word substitute = substitutes_[turn % wanted_substitutes];
      if (substitute == word) substitute = substitutes_[(turn + 1) % wanted_substitutes];
      if (is_bytes_ && word <= 0xFF) substitute &= 0xFF;
      std::memcpy(&block[at], &substitute, sizeof substitute);
    }
  }

  bool is_bytes_;
  WordSet known_;
  std::vector<Word> substitutes_;
  std::size_t words_ = 0;
  std::size_t replaced_ = 0;
};

std::optional<Alteration> alteration;

}  // namespace

void begin_altering() {
  alteration.reset();
  if (state().mode != Mode::alter || state().regions.empty()) return;
  const Region& largest = *std::ranges::max_element(state().regions, {}, [](const Region& each) {
    return each.argument.is_input() ? each.bytes.size() : 0;
  });
  if (largest.argument.is_input()) alteration.emplace(largest);
}

std::byte* altered(std::span<std::byte> upload) {
  constexpr std::size_t max_kept_bytes = std::size_t{512} << 20;
  static auto* const copies = new std::list<std::vector<std::byte>>;
  static std::size_t kept_bytes = 0;
  if (kept_bytes + upload.size() > max_kept_bytes) stop_altering();
  if (!alteration) return upload.data();
  std::vector<std::byte> copy(upload.begin(), upload.end());
  if (!alteration->apply(copy)) return upload.data();
  kept_bytes += copy.size();
  return copies->emplace_back(std::move(copy)).data();
}

void alter_in_place(std::span<std::byte> upload) {
  if (alteration) alteration->apply(upload);
}

void alter_image(cl_mem image, const cl_image_desc& description, void* host) {
  if (!alteration) return;
  const auto flags = query<cl_mem_flags>(DRIVER(clGetMemObjectInfo), image, CL_MEM_FLAGS);
  if (description.image_type != CL_MEM_OBJECT_IMAGE2D || (flags & CL_MEM_USE_HOST_PTR) != 0) {
    return stop_altering();
  }
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> region{description.image_width, description.image_height, 1};
  const std::size_t row_bytes =
      region[0] * query<std::size_t>(DRIVER(clGetImageInfo), image, CL_IMAGE_ELEMENT_SIZE);
  const std::size_t pitch = std::max(row_bytes, description.image_row_pitch);
  const std::byte* const pixels =
      altered({static_cast<std::byte*>(host), (region[1] - 1) * pitch + row_bytes});
  const auto write = [&](cl_command_queue queue) {
    return DRIVER(clEnqueueWriteImage)(queue, image, CL_TRUE, origin.data(), region.data(), pitch,
                                       0, pixels, 0, nullptr, nullptr);
  };
  if (on_own_queue(image, write) != CL_SUCCESS) stop_altering();
}

void stop_altering() {
  alteration.reset();
}

std::optional<double> altered_share() {
  if (!alteration || !alteration->is_telling()) return std::nullopt;
  return alteration->share();
}

}  // namespace cltutor::tracer
