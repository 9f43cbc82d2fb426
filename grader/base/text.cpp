#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cwchar>
#include <locale>
#include <numeric>
#include <optional>
#include <utility>

namespace cltutor {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// Calls `visit` with each character's bytes and code. A stray byte comes alone, with no code.
template <typename Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  while (!text.empty()) {
    const auto* const start = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* end = start;
    char32_t code = 0;
    char32_t* written = &code;
    std::mbstate_t state{};
    utf8.in(state, start, start + text.size(), end, &code, &code + 1, written);
    const bool is_valid = written != &code && (code < 0xD800 || code > 0xDFFF);
    const std::size_t size = is_valid ? end - start : 1;
    visit(text.substr(0, size), is_valid ? std::optional(code) : std::nullopt);
    text.remove_prefix(size);
  }
}

/// Control characters, and those that break a line or turn its direction.
bool steers_terminal(char32_t code) {
  return (code < ' ' && code != '\n') || (code >= 0x7F && code <= 0x9F) ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  if (done == 0) return text;
  return result.append(text, done);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string wanted = lower_case(word);
  const auto rank = [&](const std::string& candidate) {
    const std::string lowered = lower_case(candidate);
    return std::pair(!contains(lowered, wanted), edit_distance(wanted, lowered));
  };
  const auto best = std::ranges::min_element(candidates, {}, rank);
  return best == candidates.end() ? "" : *best;
}

std::string excerpt(std::string_view text, std::size_t max_lines) {
  constexpr std::size_t max_width = 300;
  std::vector<std::string> lines = lines_of(text);
  const std::size_t left_out = lines.size() - std::min(lines.size(), max_lines);
  lines.resize(lines.size() - left_out);
  for (std::string& line : lines) {
    if (line.size() > max_width) line = line.substr(0, max_width) + " ...";
  }
  if (left_out > 0) lines.push_back(fmt::format("... and {}", counted(left_out, "more line")));
  return join(lines, "\n");
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-./=:,+@", std::string(1, static_cast<char>(c)));
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

std::string printable(std::string_view text) {
  std::string safe;
  for_each_character(text, [&](std::string_view bytes, std::optional<char32_t> code) {
    safe += code == '\t' ? " " : !code || steers_terminal(*code) ? "?" : bytes;
  });
  return safe;
}

std::string one_line(std::string_view text) {
  return replace_all(printable(text), "\n", " ");
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for_each_character(text, [&](std::string_view bytes, std::optional<char32_t> code) {
    valid += code ? std::string(bytes)
                  : fmt::format("%{:02X}", static_cast<unsigned char>(bytes.front()));
  });
  return valid;
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '&') {
      safe += "&amp;";
    } else if (c == '<' || c == '>') {
      safe += c == '<' ? "&lt;" : "&gt;";
    } else if (c == '"' || c == '\'') {
      safe += c == '"' ? "&quot;" : "&#39;";
    } else {
      safe += code < ' ' && c != '\n' && c != '\t' ? '?' : c;  // XML has no way to write these.
    }
  }
  return safe;
}

std::string csv_text(const std::string& text) {
  const std::string start = trim(text).substr(0, 1);
  const bool is_formula = !start.empty() && contains("=+-@", start);
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\""));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(double bytes) {
  constexpr double kibibyte = 1024;
  if (bytes < kibibyte) return counted(static_cast<std::uint64_t>(bytes), "byte");
  for (const char* unit : {"KiB", "MiB"}) {
    bytes /= kibibyte;
    if (bytes < kibibyte) return fmt::format("{:.{}f} {}", bytes, bytes < 10 ? 1 : 0, unit);
  }
  return fmt::format("{:.1f} GiB", bytes / kibibyte);
}

std::string duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} µs", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  return fmt::format("{:.3g} s", seconds);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

std::string digest(std::string_view content) {
  return fmt::format("{:016x}", XXH64(content.data(), content.size(), 0));
}

std::uint64_t keyed_hash(const std::array<std::uint64_t, 2>& key, std::string_view text) {
  std::array<std::uint64_t, 4> v{key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                                 key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573};
  const auto mix = [&](int rounds) {
    for (int half = 0; half < 2 * rounds; ++half) {
      v[0] += v[1];
      v[2] += v[3];
      v[1] = std::rotl(v[1], half % 2 == 0 ? 13 : 17) ^ v[0];
      v[3] = std::rotl(v[3], half % 2 == 0 ? 16 : 21) ^ v[2];
      v[0] = std::exchange(v[2], std::rotl(v[0], 32));
    }
  };
  std::string padded(text);
  padded.resize(text.size() / 8 * 8 + 8);
  padded.back() = static_cast<char>(text.size());
  for (std::size_t at = 0; at < padded.size(); at += 8) {
    std::uint64_t word = 0;
    for (std::size_t i = 8; i-- > 0;) word = word << 8 | static_cast<unsigned char>(padded[at + i]);
    v[3] ^= word;
    mix(2);
    v[0] ^= word;
  }
  v[2] ^= 0xff;
  mix(4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

}  // namespace cltutor
