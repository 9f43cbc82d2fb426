#include "classroom/intake/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <fstream>
#include <memory>
#include <system_error>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "course/submission.hpp"

namespace cltutor {
namespace {

constexpr std::size_t block_bytes = 65536;

/// libarchive converts names to and from the thread's locale.
class Utf8Names {
 public:
  Utf8Names() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(own_)) {}
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() {
    uselocale(before_);
    if (own_ != nullptr) freelocale(own_);
  }

 private:
  locale_t own_;
  locale_t before_;
};

bool is_of_use(const std::string& name) {
  return kind_of_file(name) != FileKind::other || name.ends_with("submission_metadata.yml");
}

std::vector<std::string> parts_of(const std::string& path) {
  std::vector<std::string> parts = split(replace_all(valid_utf8(path), "\\", "/"), '/');
  std::erase_if(
      parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
  return parts;
}

std::string complaint_of(archive* reader) {
  const char* const why = archive_error_string(reader);
  return trim(why == nullptr ? "it ends early" : why);
}

[[noreturn]] void refuse_damaged(archive* reader) {
  throw Error("it is not a whole archive ({})", complaint_of(reader));
}

[[noreturn]] void refuse_depth() {
  throw Error("it is past the limit of {} folders within folders", max_folder_depth);
}

[[noreturn]] void refuse_files(std::uint64_t limit) {
  throw Error("it is past the limit of {} files", limit);
}

[[noreturn]] void refuse_bytes(std::uint64_t limit) {
  throw Error("unpacked, it is past the limit of {}", byte_size(static_cast<double>(limit)));
}

/// Each file of a zip is packed by itself, so the others can be read without it.
bool is_zip(archive* reader) {
  return (archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

/// libarchive drops a name that a zip wrongly marks as UTF-8. It stands in the header just read.
std::string name_in_last_header(archive* reader, const fs::path& file) {
  constexpr std::size_t fixed_bytes = 30;
  const auto end = static_cast<std::size_t>(archive_filter_bytes(reader, 0));
  std::string before(std::min(end, 2 * block_bytes + fixed_bytes), '\0');
  std::ifstream(file, std::ios::binary)
      .seekg(static_cast<std::streamoff>(end - before.size()))
      .read(before.data(), std::ssize(before));
  const std::size_t start = before.rfind("PK\3\4");
  if (!is_zip(reader) || start == std::string::npos || start + fixed_bytes > before.size()) {
    throw Error("it has a name that cannot be read");
  }
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(before[start + at]); };
  return before.substr(start + fixed_bytes, byte(26) + 256 * byte(27));
}

}  // namespace

std::string Entry::shown() const {
  return one_line(join(path, "/"));
}

void require_within_limits(std::span<const Entry> entries) {
  if (entries.size() > student_allowance.files) refuse_files(student_allowance.files);
  std::uint64_t bytes = 0;
  for (const Entry& entry : entries) {
    if (entry.path.size() > max_folder_depth) refuse_depth();
    if ((bytes += entry.bytes) > student_allowance.bytes) refuse_bytes(student_allowance.bytes);
  }
}

void Unpacker::charge(std::uint64_t files, std::uint64_t bytes) {
  if (files > left_.files) refuse_files(limits_.files);
  if (bytes > left_.bytes) refuse_bytes(limits_.bytes);
  left_.files -= files;
  left_.bytes -= bytes;
}

void Unpacker::spool(archive* reader, Entry& entry, std::uint64_t limit) {
  const bool is_source = kind_of_file(entry.path.back()) < FileKind::archive;
  entry.content = spool_.path() / std::to_string(left_.files);
  std::ofstream out(entry.content, std::ios::binary);
  std::array<char, block_bytes> block{};
  std::uint64_t written = 0;
  for (la_ssize_t size = 0; (size = archive_read_data(reader, block.data(), block.size())) != 0;) {
    if (size < 0 && !is_zip(reader)) refuse_damaged(reader);
    if (size < 0) {
      entry.problem = fmt::format("it is damaged ({})", complaint_of(reader));
      return;
    }
    written += size;
    charge(0, written - std::min(written, entry.bytes));
    entry.bytes = std::max(entry.bytes, written);
    if (written > (is_source ? max_source_bytes : limit)) {
      entry.problem = is_source ? "it is larger than the limit of 1 MiB for a source file"
                                : "it is larger than the limit for a student";
      return;
    }
    if (!out.write(block.data(), size).flush()) {
      // No `Error`: that would be taken for a fault of the archive.
      throw std::system_error(
          errno, std::generic_category(),
          "there is no room to unpack in " + spool_.path().parent_path().string());
    }
  }
}

void Unpacker::spool_document(archive* reader, archive_entry* header, Entry& entry) {
  if (archive_entry_filetype(header) != AE_IFREG || archive_entry_hardlink(header) != nullptr ||
      archive_entry_is_encrypted(header) != 0 || entry.bytes > max_document_bytes)
    return;
  // What is wrong with a document must not leave the grade of the sources open.
  Entry copy = entry;
  spool(reader, copy, max_document_bytes);
  entry.bytes = copy.bytes;
  if (copy.problem.empty()) entry.document = copy.content;
}

Entry Unpacker::read_entry(archive* reader, archive_entry* header, const fs::path& file) {
  const char* const name = archive_entry_pathname(header);
  Entry entry{
      .path = parts_of(name != nullptr ? name : name_in_last_header(reader, file)),
      .bytes = static_cast<std::uint64_t>(std::max<la_int64_t>(0, archive_entry_size(header)))};
  // In other formats even what is skipped has to be unpacked, so its declared size counts.
  const bool is_oversized = entry.bytes > student_allowance.bytes;
  charge(1, is_oversized && is_zip(reader) ? 0 : entry.bytes);
  if (entry.path.empty() || std::ranges::any_of(entry.path, is_litter)) return {};
  if (archive_entry_filetype(header) == AE_IFDIR) {
    entry.path.emplace_back();
  } else if (!is_of_use(entry.path.back())) {
    // Its name may still tell the instructor what was sent instead.
    if (is_document_name(entry.path.back())) spool_document(reader, header, entry);
  } else if (is_oversized) {
    entry.problem = "it is larger than the limit for a student";
  } else if (archive_entry_filetype(header) != AE_IFREG ||
             archive_entry_hardlink(header) != nullptr) {
    entry.problem = "it is a link, and links are not followed";
  } else if (archive_entry_is_encrypted(header) != 0) {
    entry.problem = "it has a password";
  } else {
    spool(reader, entry, student_allowance.bytes);
  }
  return entry;
}

std::vector<Entry> Unpacker::unpack(const fs::path& file) {
  const Utf8Names names;
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                     archive_read_free);
  archive* const reader = owner.get();
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz}) {
    support(reader);
  }
  if (archive_read_open_filename(reader, file.c_str(), block_bytes) != ARCHIVE_OK)
    refuse_damaged(reader);

  std::vector<Entry> entries;
  for (archive_entry* header = nullptr;;) {
    throw_if_interrupted();
    const int status = archive_read_next_header(reader, &header);
    if (status == ARCHIVE_EOF) return entries;
    try {
      if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) refuse_damaged(reader);
      Entry entry = read_entry(reader, header, file);
      if (!entry.path.empty()) entries.push_back(std::move(entry));
    } catch (const Error& error) {
      if (entries.empty()) throw;
      throw Error("after `{}`, {}", entries.back().shown(), error.what());
    }
  }
}

std::vector<Entry> Unpacker::list(const fs::path& folder, const fs::path& left_out) {
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    throw_if_interrupted();
    charge(1, 0);
    const std::string name = at->path().filename();
    const fs::file_status status = at->symlink_status();
    std::error_code differs;
    if (is_leftover(name) || (fs::is_directory(status) && fs::equivalent(*at, left_out, differs))) {
      at.disable_recursion_pending();
      continue;
    }
    if (static_cast<std::size_t>(at.depth()) >= max_folder_depth) refuse_depth();
    if (fs::is_directory(status)) continue;
    Entry entry{.path = parts_of(at->path().lexically_relative(folder))};
    if (fs::is_regular_file(status)) {
      if (is_of_use(name)) entry.content = *at;
      if (is_document_name(name)) entry.document = *at;
    } else if (is_of_use(name) || at->is_directory(differs)) {
      entry.problem = "it is a link, and links are not followed";
    }
    if (!entry.path.empty()) entries.push_back(std::move(entry));
  }
  if (error) throw Error("it cannot be read: {}", error.message());
  std::ranges::sort(entries, {}, &Entry::path);
  return entries;
}

std::string make_zip(const std::map<std::string, Packed>& files) {
  constexpr std::time_t start_of_2020 = 1577880000;
  const Utf8Names names;
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                       archive_write_free);
  const auto append = [](archive* /*writer*/, void* all, const void* block, std::size_t size) {
    static_cast<std::string*>(all)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_set_format_zip(writer.get());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const auto& [name, file] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                               archive_entry_free);
    archive_entry_set_pathname(header.get(), name.c_str());
    archive_entry_set_mode(header.get(), AE_IFREG | (file.runs ? 0755 : 0644));
    archive_entry_set_size(header.get(), std::ssize(file.content));
    archive_entry_set_mtime(header.get(), start_of_2020, 0);
    if (archive_write_header(writer.get(), header.get()) < ARCHIVE_WARN ||
        archive_write_data(writer.get(), file.content.data(), file.content.size()) < 0) {
      throw Error("cannot pack {}: {}", name, archive_error_string(writer.get()));
    }
  }
  archive_write_close(writer.get());
  return bytes;
}

}  // namespace cltutor
