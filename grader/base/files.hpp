#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cltutor {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// The two ends of a line to a child. `program` is for the error.
std::pair<Descriptor, Descriptor> socket_pair(const std::string& program);

/// A fresh folder that is removed, with all it holds, at the end of the scope. It is locked for as
/// long, so that one whose process was killed can be told from one in use.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

/// Removes the scratch folders that this user's killed processes have left in `parent`.
void remove_abandoned_scratch(const fs::path& parent);

std::string read_file(const fs::path& file);

/// Replaces `file` in one step: a reader, or a crash, sees the old or the new content in full.
void write_file(const fs::path& file, std::string_view content);

/// Much quicker, for a file that nobody reads before its whole folder is done.
void write_draft(const fs::path& file, std::string_view content);

/// The folders directly inside `parent`, sorted by name; none if `parent` does not exist.
std::vector<fs::path> subfolders(const fs::path& parent);

/// The regular files at any depth below `folder`, sorted by name.
std::vector<fs::path> files_below(const fs::path& folder);

/// A digest of the names and the content of these files.
std::string digest_of_folder(const fs::path& folder);

/// Lets every user read `folder` and all in it, whatever the umask.
void open_to_all(const fs::path& folder);

/// Throws if the disk that holds `folder` is as good as full.
void require_room(const fs::path& folder);

/// `stem` followed by the first number that no file has yet.
fs::path unused_path(const fs::path& stem);

/// An exclusive lock between threads and processes, held for as long as the descriptor lives.
Descriptor lock_file(const fs::path& file);
/// Any number may hold a `shared` lock at once.
std::optional<Descriptor> try_lock_file(const fs::path& file, bool shared = false);

/// Whole transfers at an offset. They throw if the file is too short or the disk is full.
void write_at(int descriptor, std::size_t offset, std::span<const std::byte> bytes);
void read_at(int descriptor, std::size_t offset, std::span<std::byte> bytes);

/// Whether `path` is `folder` or lies below it.
bool is_within(const fs::path& path, const fs::path& folder);

/// The value of an environment variable; empty if it is not set.
std::string environment(const char* name);

}  // namespace cltutor
