#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What names of people and files mean.
namespace cltutor {

/// The words of `text` in any script, without case, accents or punctuation.
std::vector<std::string> folded_words(std::string_view text);
/// The same, run together: "Ruiz, Ána" is "ruizana".
std::string folded(std::string_view text);

/// Whether it is a number that fits into 64 bits.
bool is_digits(std::string_view text);

/// Without what platforms and desktops add: "Kernel-1.CL", "kernel (2).cl" and "kernel.cl.txt" are
/// all "kernel.cl".
std::string plain_file_name(const std::string& name);

enum class FileKind { host, kernel, header, prediction, archive, other };
FileKind kind_of_file(const std::string& name);
/// A report, or a figure or a table for one. kernel.cl.txt is a source.
bool is_document_name(const std::string& name);
inline constexpr std::uint64_t max_document_bytes = 64 << 20;

/// Whether a known tool makes a file or folder of this name.
bool is_litter(const std::string& name);
/// Also what is hidden or a backup. Among a student's files that is no work, but a student may be
/// called so.
bool is_leftover(const std::string& name);

/// A name for a file that is this id's alone, and stays within its folder.
std::string safe_file_name(const std::string& id);

}  // namespace cltutor
