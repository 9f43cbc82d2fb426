#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

#include "base/error.hpp"
#include "base/os.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

Descriptor open_for_writing(const fs::path& file, int flags) {
  Descriptor descriptor(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666));
  if (!descriptor) throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
  return descriptor;
}

constexpr std::string_view scratch_prefix = "cltutor-scratch-";

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void remove_scratch(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  // A program may have taken the permissions from its own folders.
  for (fs::recursive_directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    if (!fs::is_directory(at->symlink_status(error))) continue;
    fs::permissions(*at, fs::perms::owner_all, fs::perm_options::add, error);
  }
  fs::remove_all(folder, error);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  // Until it is locked, another process may take it for abandoned.
  while (!lock_ || !fs::exists(path_)) {
    std::string name = fs::absolute(parent / scratch_prefix).string() + "XXXXXX";
    const bool is_made = mkdtemp(name.data()) != nullptr;
    if (is_made) lock_ = open_folder(path_ = name);
    if (!is_made || (!lock_ && errno != ENOENT)) {
      const std::string why = std::strerror(errno);
      if (is_made) remove_scratch(path_);
      throw Error("cannot make a folder in {}: {}", parent.string(), why);
    }
    flock(lock_.get(), LOCK_EX);
  }
}

ScratchFolder::~ScratchFolder() {
  remove_scratch(path_);
}

void remove_abandoned_scratch(const fs::path& parent) {
  std::error_code error;
  for (fs::directory_iterator at(parent, error), end; at != end; at.increment(error)) {
    if (!at->path().filename().string().starts_with(scratch_prefix)) continue;
    const Descriptor folder = open_folder(*at);
    struct stat status {};
    if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_scratch(*at);
    }
  }
}

std::string read_file(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Error("cannot read {}: {}", file.string(), std::strerror(errno));
  std::string content;
  std::error_code no_size;
  const std::uintmax_t size = fs::file_size(file, no_size);
  if (!no_size) content.reserve(size);
  for (std::array<char, 65536> block; stream.read(block.data(), block.size()).gcount() > 0;) {
    content.append(block.data(), stream.gcount());
  }
  return content;
}

std::pair<Descriptor, Descriptor> socket_pair(const std::string& program) {
  std::array ends = os::new_socket_pair();
  if (!ends[0]) throw Error("cannot start {}: too many files are open", program);
  return {std::move(ends[0]), std::move(ends[1])};
}

void write_draft(const fs::path& file, std::string_view content) {
  try {
    fs::create_directories(file.parent_path());
    write_at(open_for_writing(file, O_TRUNC).get(), 0, std::as_bytes(std::span(content)));
  } catch (const std::exception& error) {
    throw Error("{} was not saved: {}", file.string(), error.what());
  }
}

void write_file(const fs::path& file, std::string_view content) {
  // In sandboxes of their own, two processes that share a cache can have the same id.
  const fs::path draft = fmt::format("{}.{:x}.tmp", file.string(), std::random_device()());
  try {
    fs::create_directories(fs::absolute(file).parent_path());
    const Descriptor descriptor = open_for_writing(draft, O_TRUNC);
    write_at(descriptor.get(), 0, std::as_bytes(std::span(content)));
    if (fsync(descriptor.get()) != 0) throw Error("{}", std::strerror(errno));
    fs::rename(draft, file);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw Error("{} was not saved: {}", file.string(), error.what());
  }
}

std::vector<fs::path> subfolders(const fs::path& parent) {
  std::vector<fs::path> folders;
  if (!fs::is_directory(parent)) return folders;
  for (const auto& entry : fs::directory_iterator(parent)) {
    if (entry.is_directory()) folders.push_back(entry.path());
  }
  std::sort(folders.begin(), folders.end());
  return folders;
}

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string digest_of_folder(const fs::path& folder) {
  std::string all;
  for (const fs::path& file : files_below(folder)) {
    all += digest(file.lexically_relative(folder).string()) + digest(read_file(file));
  }
  return digest(all);
}

void open_to_all(const fs::path& folder) {
  const auto open = [](const fs::path& path) {
    const bool runs = (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
    fs::permissions(path, static_cast<fs::perms>(runs ? 0755 : 0644));
  };
  open(folder);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) open(entry.path());
}

void require_room(const fs::path& folder) {
  constexpr std::uintmax_t least_bytes = 8 << 20;
  std::error_code missing;
  if (fs::space(folder, missing).available >= least_bytes || missing) return;
  throw Error("the disk that holds {} is full; free some room and run this again", folder.string());
}

fs::path unused_path(const fs::path& stem) {
  for (int number = 1;; ++number) {
    fs::path candidate = fmt::format("{}-{}", stem.string(), number);
    if (!fs::exists(candidate)) return candidate;
  }
}

Descriptor lock_file(const fs::path& file) {
  Descriptor descriptor = open_for_writing(file, 0);
  while (flock(descriptor.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw Error("cannot lock {}: {}", file.string(), std::strerror(errno));
  }
  return descriptor;
}

std::optional<Descriptor> try_lock_file(const fs::path& file, bool shared) {
  Descriptor descriptor = open_for_writing(file, 0);
  if (flock(descriptor.get(), (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) return std::nullopt;
  return descriptor;
}

void write_at(int descriptor, std::size_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t done = pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done < 0) throw Error("{}", std::strerror(errno));
    bytes = bytes.subspan(done);
    offset += done;
  }
}

void read_at(int descriptor, std::size_t offset, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t done = pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done <= 0) throw Error("{}", done == 0 ? "the data ends early" : std::strerror(errno));
    bytes = bytes.subspan(done);
    offset += done;
  }
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace cltutor
