#include <fmt/format.h>

#include "course/exercise.hpp"
#include "lab/render.hpp"
#include "support/text.hpp"

namespace cltutor::labs {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not.
std::string cell(const std::string& text) {
  const std::string start = trim(text).substr(0, 1);
  const bool is_formula = !start.empty() && contains("=+-@", start);
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\""));
}

}  // namespace

std::string to_csv(const Result& result) {
  std::string csv =
      "lab,device,driver,class,command,origin,chart,series,x,x_unit,median,unit,scatter,samples,"
      "claim,verdict,statement\n";
  const std::string run = fmt::format(
      "{},{},{},{},{}", cell(result.lab), cell(result.device.name), cell(result.device.driver),
      cell(name_in(device_class_names, result.device.device_class)), cell(result.command));
  for (const Chart& chart : result.charts) {
    for (const Series& series : chart.series) {
      for (const Point& point : series.points) {
        csv += fmt::format("{},{},{},{},{},{},{:.6g},{},{:.4f},{},,,\n", run,
                           cell(name_in(origin_names, series.origin)), cell(chart.id),
                           cell(series.name), point.x, cell(name_in(unit_names, chart.x.unit)),
                           point.median(), cell(name_in(unit_names, chart.y.unit)), point.scatter(),
                           cell(fmt::format("{}", fmt::join(point.samples, " "))));
      }
    }
  }
  for (const Statement& statement : result.statements) {
    csv +=
        fmt::format("{},{},,,,,,,,,{},{},{}\n", run, cell(name_in(origin_names, statement.origin)),
                    cell(statement.claim),
                    cell(statement.verdict ? name_in(claim_verdict_names, *statement.verdict) : ""),
                    cell(statement.text));
  }
  return csv;
}

}  // namespace cltutor::labs
