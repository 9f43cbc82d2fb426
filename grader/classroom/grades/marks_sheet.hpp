#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/grades/gradebook.hpp"
#include "classroom/grades/marking_settings.hpp"
#include "classroom/grades/sheet.hpp"

namespace cltutor {

struct Mark {
  std::optional<double> points{};
  std::string comment{};
};

struct MarksRow {
  std::size_t index = 0;
  std::string place{};
  std::string student{};
  std::string name{};
  std::string hand_in{};      ///< The label of the one that was there to be marked.
  std::vector<Mark> marks{};  ///< One for each item.
  std::vector<std::string> faults{};

  [[nodiscard]] bool is_filled() const;
};

/// The CSV file that markers fill in. Of its cells, only the labels of hand-ins are ever replaced.
class MarksSheet {
 public:
  /// A file that is missing or empty is a new sheet.
  MarksSheet(const fs::path& file, const Rubric& rubric);

  [[nodiscard]] std::vector<MarksRow> rows() const;
  void add_row(const Person& person, const std::string& label);
  void relabel(const MarksRow& row, const std::string& label);

  /// Writes it if it has changed, and returns the digest of the file.
  [[nodiscard]] std::string save() const;

 private:
  std::size_t column_titled(const std::string& title, const std::string& other_title = "");

  fs::path file_;
  const Rubric& rubric_;
  std::string as_read_;
  Sheet sheet_;
  std::optional<std::size_t> name_;
  std::optional<std::size_t> group_;
  std::size_t student_ = 0;
  std::size_t hand_in_ = 0;
  std::vector<std::size_t> points_;
  std::vector<std::size_t> comments_;
};

}  // namespace cltutor
