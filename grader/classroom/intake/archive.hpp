#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/files.hpp"

struct archive;
struct archive_entry;

namespace cltutor {

/// A file in a folder or an archive. Its path is only a label, and is never opened or written to.
struct Entry {
  std::vector<std::string> path;
  fs::path content{};        ///< Where it can be read. Empty if it is of no use to us.
  std::string problem{};     ///< Why it cannot be.
  std::uint64_t upload = 0;  ///< Larger for a later one, where the platform tells.
  std::uint64_t bytes = 0;   ///< Unpacked, as its archive declares.
  fs::path document{};       ///< Where a report or a figure can be read. No verdict rests on it.

  [[nodiscard]] std::string shown() const;
};

inline constexpr std::size_t max_folder_depth = 32;

/// What is left of the limits, over all the archives of one class or one student.
struct Allowance {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;  ///< Unpacked, whether they are kept or not.
};
inline constexpr Allowance class_allowance{.files = 2'000'000, .bytes = std::uint64_t{64} << 30};
inline constexpr Allowance student_allowance{.files = 50'000, .bytes = std::uint64_t{1} << 30};

/// Throws if what one student sent is past a limit. The error speaks of it as "it".
void require_within_limits(std::span<const Entry> entries);

/// Unpacks sources, documents and archives into numbered files, so no entry can choose where it
/// lands.
class Unpacker {
 public:
  explicit Unpacker(Allowance allowance) : limits_(allowance), left_(allowance) {}

  /// Throws if the archive as a whole is damaged or past a limit. The error speaks of it as "it".
  /// What is wrong with one file of a zip is only that entry's problem.
  std::vector<Entry> unpack(const fs::path& archive);
  /// Links are not followed, and `left_out` is not entered.
  std::vector<Entry> list(const fs::path& folder, const fs::path& left_out = {});

 private:
  void charge(std::uint64_t files, std::uint64_t bytes);
  Entry read_entry(archive* reader, archive_entry* header, const fs::path& file);
  void spool(archive* reader, Entry& entry, std::uint64_t limit);
  void spool_document(archive* reader, archive_entry* header, Entry& entry);

  Allowance limits_;
  Allowance left_;
  ScratchFolder spool_;
};

struct Packed {
  std::string content;
  bool runs = false;
};

/// The bytes of a zip. The same files always give the same bytes.
std::string make_zip(const std::map<std::string, Packed>& files);

}  // namespace cltutor
