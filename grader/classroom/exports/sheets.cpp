#include "classroom/exports/sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
double whole_weight(std::span<const Gradebook> books) {
  double sum = 0;
  for (const Gradebook& book : books) sum += book.weight;
  return sum;
}

std::vector<Sum> add_up(std::span<const Person> people, std::span<const Gradebook> books,
                        Exported& exported) {
  std::vector<Sum> sums(people.size());
  for (const Gradebook& book : books) {
    const auto matches = match_people(people, book.people());
    const std::vector<std::size_t> groups = stand_for_groups(people, book.people(), matches);
    if (!groups.empty()) {
      exported.remarks.push_back(fmt::format(
          "{} has hand-ins of groups, such as {}, and only one member of each is known. For the "
          "others, grade with a roster that has a column `Group`.",
          book.title, book.students[*matches[groups.front()]].person.shown()));
    }
    for (std::size_t row = 0; row < people.size(); ++row) {
      Sum& sum = sums[row];
      const Student* const student = matches[row] ? &book.students[*matches[row]] : nullptr;
      const std::optional<double> total = student != nullptr ? book.total(*student) : 0;
      if (student != nullptr) {
        sum.is_known |= student->has_record();
        sum.may_be_draft |= !student->is_draft && !student->has_ruling() && !book.counts_drafts;
      }
      if (student == nullptr && !groups.empty()) {
        sum.is_open = true;
        sum.parts.emplace_back();
        exported.left_out.push_back(fmt::format("{} may be in a group that handed in {}.",
                                                people[row].shown(), book.title));
      } else if (total) {
        const double points = book.max_points() > 0 ? *total / book.max_points() * book.weight : 0;
        sum.points += points;
        sum.possible += book.weight;
        sum.parts.push_back(fmt::format("{:g}", rounded(points)));
      } else if (student->is_excused()) {
        sum.parts.emplace_back("EX");
      } else {
        sum.is_open = true;
        sum.parts.emplace_back();
        exported.left_out.push_back(fmt::format("{} has no final grade in {} ({}).",
                                                people[row].shown(), book.title,
                                                student->status()));
      }
    }
    const std::set<std::optional<std::size_t>> used(matches.begin(), matches.end());
    for (std::size_t i = 0; i < book.students.size(); ++i) {
      const Student& student = book.students[i];
      if (used.contains(i) || !student.has_record()) continue;
      exported.left_out.push_back(fmt::format("{} of {} fits no row, or more than one.",
                                              student.person.shown(), book.title));
    }
  }
  return sums;
}

void enter(Sheet& sheet, std::size_t row, std::size_t column, std::optional<double> grade,
           const Person& person, Exported& exported) {
  const std::string before = sheet.cell(row, column);
  if (folded(before) == "ex") {
    if (!grade) return;
    exported.remarks.push_back(
        fmt::format("{} is excused in the sheet, and stays so. To enter {:g}, empty that cell.",
                    person.shown(), *grade));
    return;
  }
  if (grade && sheet.number(row, column) == grade) return;
  grade ? sheet.set(row, column, *grade) : sheet.set(row, column, "EX");
  if (before.empty()) return;
  exported.changes.push_back(
      fmt::format("{}: {} -> {}", person.shown(), before, sheet.cell(row, column)));
}

void remark_on_rows(const std::vector<Sum>& sums, const std::set<double>& maxima, double weight,
                    Exported& exported) {
  const auto unknown = static_cast<std::size_t>(std::ranges::count(sums, false, &Sum::is_known));
  if (unknown > 0) {
    exported.remarks.push_back(
        fmt::format("No hand-in fits {}; such rows are as they were.", counted(unknown, "row")));
  }
  for (const double most : maxima) {
    if (most != weight)
      exported.remarks.push_back(
          fmt::format("Totals are scaled from {:g} points to the sheet's {:g}.", weight, most));
  }
}

Exported totals_sheet(std::span<const Gradebook> books) {
  std::vector<Person> everyone;
  Exported exported{.text = "student,name,"};
  for (const Gradebook& book : books) {
    const std::vector<Person> people = book.people();
    const auto matches = match_people(people, everyone);
    for (std::size_t i = 0; i < people.size(); ++i) {
      if (!matches[i]) everyone.push_back(people[i]);
    }
    exported.text += csv_cell(book.title) + ',';
  }
  exported.text += "total,status\n";
  const std::vector<Sum> sums = add_up(everyone, books, exported);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Sum& sum = sums[i];
    const std::string total = sum.is_open ? ""
                              : sum.is_excused()
                                  ? "EX"
                                  : fmt::format("{:g}", sum.out_of(whole_weight(books)));
    exported.text +=
        fmt::format("{},{},{},{},{}\n", csv_cell(everyone[i].id), csv_cell(everyone[i].name),
                    join(sum.parts, ","), total, sum.is_open ? "incomplete" : "ok");
  }
  return exported;
}

}  // namespace cltutor
