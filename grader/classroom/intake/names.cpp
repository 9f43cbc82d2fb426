#include "classroom/intake/names.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <span>

#include "base/text.hpp"
#include "classroom/platforms/platform.hpp"
#include "course/project.hpp"

namespace cltutor {
namespace {

bool is_uuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
         text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

/// `stem` without one mark of a second upload or a copy.
std::string_view without_mark(std::string_view stem) {
  constexpr std::size_t uuid_length = 36;
  if (stem.size() > uuid_length + 1 && is_uuid(stem.substr(stem.size() - uuid_length))) {
    return stem.substr(0, stem.size() - uuid_length - 1);
  }
  for (const std::string_view mark : {" - copy", " copy", " "}) {
    if (stem.ends_with(mark)) return stem.substr(0, stem.size() - mark.size());
  }
  const bool in_brackets = stem.ends_with(')');
  const std::size_t start = in_brackets ? stem.rfind('(') : stem.find_last_of("- ");
  if (start == std::string_view::npos || start == 0) return stem;
  const std::string_view number =
      stem.substr(start + 1, stem.size() - start - (in_brackets ? 2 : 1));
  return is_digits(number) ? stem.substr(0, start) : stem;
}

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() && text.size() < 19 &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::vector<std::string> folded_words(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  // Marks are not stripped wholesale: in many scripts they are the vowels.
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_DECOMPOSE |
                                                      UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) return {lower_case(trim(text))};  // It is not UTF-8.

  std::vector<std::string> words{""};
  for (utf8proc_ssize_t at = 0; at < size;) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(mapped + at, size - at, &code);
    const bool is_accent = code >= 0x300 && code <= 0x36F;
    if (!contains("LMN", std::string_view(utf8proc_category_string(code), 1))) {
      words.emplace_back();
    } else if (!is_accent) {
      words.back().append(reinterpret_cast<const char*>(mapped + at), length);
    }
    at += length;
  }
  std::erase(words, "");
  return words;
}

std::string folded(std::string_view text) {
  return join(folded_words(text), "");
}

std::string plain_file_name(const std::string& name) {
  std::string plain = lower_case(trim(name));
  if (plain.ends_with(".txt") && std::ranges::count(plain, '.') > 1) plain.resize(plain.size() - 4);
  const std::size_t dot = std::min(plain.find('.', 1), plain.size());
  std::string_view stem = std::string_view(plain).substr(0, dot);
  for (std::string_view shorter; (shorter = without_mark(stem)) != stem;) stem = shorter;
  return std::string(stem) + plain.substr(dot);
}

FileKind kind_of_file(const std::string& name) {
  const std::string plain = plain_file_name(name);
  const auto ends_in = [&](std::initializer_list<std::string_view> ends) {
    return std::ranges::any_of(ends, [&](std::string_view end) { return plain.ends_with(end); });
  };
  if (ends_in({".cpp", ".cc", ".cxx"})) return FileKind::host;
  if (ends_in({".cl"})) return FileKind::kernel;
  if (ends_in({".h", ".hpp"})) return FileKind::header;
  if (plain == prediction_file) return FileKind::prediction;
  return ends_in({".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2", ".7z", ".rar"})
             ? FileKind::archive
             : FileKind::other;
}

bool is_document_name(const std::string& name) {
  constexpr auto extensions = std::to_array<std::string_view>(
      {".csv", ".doc", ".docx", ".html", ".ipynb", ".jpeg", ".jpg", ".md",  ".ods", ".odt",
       ".pdf", ".png", ".pptx", ".rst",  ".rtf",   ".svg",  ".tex", ".txt", ".typ", ".xlsx"});
  return std::ranges::count(extensions, lower_case(fs::path(name).extension().string())) != 0 &&
         kind_of_file(name) == FileKind::other;
}

bool is_litter(const std::string& name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"__macosx", "cmakefiles", "_deps", "node_modules", "thumbs.db", "desktop.ini", ".ds_store",
       ".git", ".svn", ".hg", ".idea", ".vs", ".vscode", ".cache", ".ipynb_checkpoints"});
  const std::string lowered = lower_case(name);
  return name.starts_with("._") || lowered.starts_with(".trash") ||
         std::ranges::count(names, lowered) != 0;
}

bool is_leftover(const std::string& name) {
  const auto tells = [&](const Platform& each) {
    return each.has_telling_names && each.parse_name(name);
  };
  return is_litter(name) || name.ends_with('~') ||
         (name.starts_with('.') && std::ranges::none_of(all_platforms(), tells));
}

std::string safe_file_name(const std::string& id) {
  constexpr std::size_t max_bytes = 100;
  std::string safe = id.size() > max_bytes ? "long" : id;
  for (char& c : safe) {
    if (static_cast<unsigned char>(c) < ' ' || contains("/\\:*?\"<>|", std::string(1, c))) c = '_';
  }
  if (safe.empty() || safe.front() == '.' || safe.front() == '-') safe.insert(0, "_");
  return safe == id ? safe : fmt::format("{}-{}", safe, digest(id).substr(0, 8));
}

}  // namespace cltutor
