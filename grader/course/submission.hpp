#pragma once

#include <map>
#include <string>

#include "base/files.hpp"

namespace cltutor {

struct Exercise;

constexpr const char* host_file = "host.cpp";
constexpr const char* kernel_file = "kernel.cl";
constexpr std::size_t max_source_files = 64;
constexpr std::size_t max_source_bytes = 1 << 20;

/// A student's sources as they were at one moment. Checking works on this copy alone.
struct Submission {
  fs::path folder{};
  /// The two sources and any headers beside them. A project has further sources and a prediction.
  std::map<std::string, std::string> files{};

  void write_to(const fs::path& target) const;
  /// Tells these sources from any others.
  [[nodiscard]] std::string fingerprint() const;
  bool operator==(const Submission&) const = default;
};

/// A source file with Unix line ends and no byte-order mark.
std::string read_source(const fs::path& file);

/// What is read beside the two sources.
enum class Beside { headers, project_files };

Submission read_submission(const fs::path& folder, Beside beside = Beside::headers);
/// With the files that an answer to this exercise has.
Submission read_submission(const fs::path& folder, const Exercise& exercise);

/// Throws unless a compiler can be handed a file of this name as it is.
void require_plain_name(const std::string& name);

}  // namespace cltutor
