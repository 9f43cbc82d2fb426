#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/files.hpp"

namespace cltutor {

/// A table of a TOML file that people write. Every complaint names the file, the line and the key,
/// and a key that nobody asks for is taken to be a typing error.
class TomlTable {
 public:
  static TomlTable read(const fs::path& file);
  static TomlTable parse(std::string_view text, const fs::path& file);

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool is_table(std::string_view key) const;
  [[nodiscard]] bool is_text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  /// Without a fallback, the key is required.
  [[nodiscard]] std::string text(std::string_view key,
                                 std::optional<std::string> fallback = {}) const;
  [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const;
  /// Whichever of the three it is.
  [[nodiscard]] std::variant<double, std::string, bool> value(std::string_view key) const;
  [[nodiscard]] std::optional<double> number_if_set(std::string_view key) const;
  /// Text, a whole number or a date, as text; empty if the key is missing.
  [[nodiscard]] std::string scalar(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback) const;

  /// These are empty if the key is missing. A lone value stands for a list of one.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> scalars(std::string_view key) const;
  [[nodiscard]] std::vector<std::size_t> counts(std::string_view key) const;
  [[nodiscard]] std::vector<std::vector<std::size_t>> lists_of_counts(std::string_view key) const;
  [[nodiscard]] TomlTable table(std::string_view key) const;
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key) const;

  /// The enumerators whose names stand under `key`, in any letter case.
  template <typename Enum>
  [[nodiscard]] std::vector<Enum> choices(std::string_view key,
                                          std::span<const std::string_view> names) const {
    std::vector<Enum> values;
    for (const std::string& name : texts(key)) {
      values.push_back(static_cast<Enum>(index_of(key, name, names)));
    }
    return values;
  }
  template <typename Enum>
  [[nodiscard]] Enum choice(std::string_view key, std::span<const std::string_view> names,
                            std::optional<Enum> fallback = {}) const {
    return !has(key) && fallback ? *fallback : static_cast<Enum>(index_of(key, text(key), names));
  }

  /// The first and the last line of the key's value, counted from 1. The key must be there.
  [[nodiscard]] std::pair<std::size_t, std::size_t> lines_of_value(std::string_view key) const;

  /// "FILE:LINE".
  [[nodiscard]] std::string place_of(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view key, const std::string& why) const;
  /// Refuses any key in the file that has not been asked for.
  void finish() const;

 private:
  struct Document;
  TomlTable(std::shared_ptr<Document> document, const void* table)
      : document_(std::move(document)), table_(table) {}

  [[nodiscard]] std::size_t index_of(std::string_view key, const std::string& name,
                                     std::span<const std::string_view> names) const;

  std::shared_ptr<Document> document_;
  const void* table_;  ///< A `toml::table`, whose header is slow to compile.
};

}  // namespace cltutor
