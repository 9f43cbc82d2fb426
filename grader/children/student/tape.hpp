#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace cltutor::tracer {

/// The data that the host has been given: the function's arguments, and then each download. The
/// host may copy it about before it hands it on, so it is recognised by its bytes.
class Tape {
 public:
  using Bytes = std::span<const std::byte>;

  /// A part of some data. Unless it is on the tape, it is `pattern` over and over.
  struct Piece {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::optional<std::size_t> on_tape{};
    Bytes pattern{};
  };

  void append(Bytes bytes);
  /// Leaves room for an argument that holds no data.
  void skip(std::size_t bytes) { size_ += bytes; }

  /// Where each part of an upload comes from.
  [[nodiscard]] std::vector<Piece> trace_upload(Bytes data) const;
  /// The same for an output, which is a download even if it is short or all of one value.
  [[nodiscard]] std::vector<Piece> trace_output(Bytes data) const;

 private:
  struct Stretch {
    std::size_t start = 0;
    std::vector<std::byte> bytes;
  };

  [[nodiscard]] std::optional<std::size_t> find_whole(Bytes data, bool may_be_part) const;
  [[nodiscard]] Piece longest_start(Bytes data) const;

  std::vector<Stretch> stretches_;  ///< The newest first, since that is the likeliest source.
  std::size_t size_ = 0;
};

}  // namespace cltutor::tracer
