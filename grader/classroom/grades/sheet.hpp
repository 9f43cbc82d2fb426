#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace cltutor {

/// A CSV file as a spreadsheet saves it. Written back, all that was not set is as it was, to the
/// byte.
class Sheet {
 public:
  /// Is given a row's cells, and the first cell that is filled below its first. They are without
  /// case, accents, blanks or punctuation.
  using IsHeader = std::function<bool(const std::vector<std::string>&, const std::string&)>;

  /// The separator is a comma, a semicolon or a tab, and rows above the header are passed over.
  /// `wanted` says, for an error, what the header must have.
  Sheet(std::string_view text, std::string name, const IsHeader& is_header,
        std::string_view wanted);
  static Sheet read(const fs::path& file, const IsHeader& is_header, std::string_view wanted);

  [[nodiscard]] std::vector<std::string> titles() const;
  /// The column with the first of these folded titles that there is.
  [[nodiscard]] std::optional<std::size_t> column(
      std::initializer_list<std::string_view> titles) const;

  /// The rows below the header that are not empty.
  [[nodiscard]] std::vector<std::size_t> rows() const;
  /// Without blanks around it. Empty where there is no such cell.
  [[nodiscard]] std::string cell(std::size_t row, std::optional<std::size_t> column) const;
  /// The last point or comma is the decimal mark. Nothing if the cell is no number.
  [[nodiscard]] std::optional<double> number(std::size_t row,
                                             std::optional<std::size_t> column) const;
  /// "roster.csv:7".
  [[nodiscard]] std::string place_of(std::size_t row) const;

  void set(std::size_t row, std::size_t column, const std::string& text);
  /// With two decimals, and the decimal mark that the sheet uses.
  void set(std::size_t row, std::size_t column, double number);
  /// Each returns the index of what it has added.
  std::size_t add_column(const std::string& title);
  std::size_t add_row();
  [[nodiscard]] std::string text() const;

 private:
  struct Row {
    std::vector<std::string> cells;  ///< As written, with their quotes.
    std::string end;
    std::size_t line = 0;
    bool is_cut_off = false;  ///< A quote is never closed.
  };
  static std::vector<Row> split_rows(std::string_view text, char separator);
  [[nodiscard]] char decimal_mark() const;

  std::string name_;
  std::string mark_;  ///< The byte-order mark, if there is one.
  char separator_ = ',';
  char decimal_mark_ = '.';
  std::vector<Row> rows_;
  std::size_t header_ = 0;
};

}  // namespace cltutor
