#include "course/submission.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/exercise.hpp"

namespace cltutor {
namespace {

[[noreturn]] void refuse_missing(const fs::path& folder, const std::string& name) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string found = entry.path().filename();
    if (found != name && lower_case(found).starts_with(fs::path(name).stem().string())) {
      throw Error("{} is missing. There is a `{}` beside it: if that is the one, rename it to {}.",
                  (folder / name).string(), found, name);
    }
  }
  throw Error(
      "{} is missing. A submission is a folder with {} and {}; in a workspace, "
      "`cltutor update` brings a missing file back.",
      (folder / name).string(), host_file, kernel_file);
}

}  // namespace

void Submission::write_to(const fs::path& target) const {
  for (const auto& [name, text] : files) {
    if (!(std::ofstream(target / name, std::ios::binary) << text << std::flush)) {
      throw Error("cannot write {}; is the disk full?", (target / name).string());
    }
  }
}

std::string Submission::fingerprint() const {
  std::string all;
  for (const auto& [name, text] : files) all += digest(name) + digest(text);
  return digest(all);
}

std::string read_source(const fs::path& file) {
  if (fs::file_size(file) > max_source_bytes) {
    throw Error("{} is larger than the limit of 1 MiB for a source file", file.string());
  }
  std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) {
    throw Error("{} is not UTF-8 text; it may be UTF-16. Save it again as UTF-8.", file.string());
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

void require_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (std::ranges::all_of(name, is_plain) && !name.starts_with('-')) return;
  throw Error(
      "`{}` would be a part of the project, but the name of a source has only letters, digits, "
      "`_`, `.` and inner `-`. Rename it, or move it out of the folder.",
      name);
}

Submission read_submission(const fs::path& folder, const Exercise& exercise) {
  return read_submission(folder, exercise.project ? Beside::project_files : Beside::headers);
}

Submission read_submission(const fs::path& folder, Beside beside) {
  if (!fs::is_directory(folder)) {
    throw Error("{} is not a folder. Name the folder that holds {} and {}.", folder.string(),
                host_file, kernel_file);
  }
  Submission submission{.folder = folder, .files = {}};
  for (const std::string name : {host_file, kernel_file}) {
    if (!fs::is_regular_file(folder / name)) refuse_missing(folder, name);
    submission.files[name] = read_source(folder / name);
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_header = name.ends_with(".h") || name.ends_with(".hpp");
    const bool is_further = beside == Beside::project_files && is_project_file(name) &&
                            !submission.files.contains(name);
    if (!(is_header || is_further) || name.starts_with('.') || !entry.is_regular_file()) continue;
    if (is_further) require_plain_name(name);
    if (submission.files.size() == max_source_files) {
      throw Error("{} has more than the limit of {} source files", folder.string(),
                  max_source_files);
    }
    submission.files[name] = read_source(entry.path());
  }
  return submission;
}

}  // namespace cltutor
