#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "labs/render.hpp"

namespace cltutor::labs {

std::string to_csv(const Result& result) {
  std::string csv =
      "lab,device,driver,class,command,origin,chart,series,x,x_unit,median,unit,scatter,samples,"
      "claim,verdict,statement\n";
  const std::string run = fmt::format(
      "{},{},{},{},{}", csv_text(result.lab), csv_text(result.device.name),
      csv_text(result.device.driver),
      csv_text(name_in(device_class_names, result.device.device_class)), csv_text(result.command));
  for (const Chart& chart : result.charts) {
    for (const Series& series : chart.series) {
      for (const Point& point : series.points) {
        csv += fmt::format("{},{},{},{},{},{},{:.6g},{},{:.4f},{},,,\n", run,
                           csv_text(name_in(origin_names, series.origin)), csv_text(chart.id),
                           csv_text(series.name), point.x,
                           csv_text(name_in(unit_names, chart.x.unit)), point.median(),
                           csv_text(name_in(unit_names, chart.y.unit)), point.scatter(),
                           csv_text(fmt::format("{}", fmt::join(point.samples, " "))));
      }
    }
  }
  for (const Statement& statement : result.statements) {
    csv += fmt::format(
        "{},{},,,,,,,,,{},{},{}\n", run, csv_text(name_in(origin_names, statement.origin)),
        csv_text(statement.claim),
        csv_text(statement.verdict ? name_in(claim_verdict_names, *statement.verdict) : ""),
        csv_text(statement.text));
  }
  return csv;
}

}  // namespace cltutor::labs
