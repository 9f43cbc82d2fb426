#include <fmt/format.h>

#include "base/text.hpp"
#include "labs/render.hpp"
#include "labs/svg.hpp"
#include "render/page.hpp"

namespace cltutor::labs {
namespace {

constexpr std::string_view style_sheet = R"css(
body { max-width: 92rem; margin: 2rem auto; padding: 0 1rem; background: var(--page);
  color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; }
p, li { max-width: 52rem; }
ul { padding: 0; list-style: none; }
li { margin-bottom: .5rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; }
small, summary, figcaption { color: var(--dim); }
.panels { display: flex; flex-wrap: wrap; gap: 1rem; }
figure { flex: 0 1 29rem; min-width: 0; margin: 0; }
figcaption { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.plot { width: 100%; }
.v0 { color: var(--s2); } .v1 { color: var(--s5); } .v2 { color: var(--s4); }
.key { display: inline-block; margin-right: 1rem; font-size: .9rem; }
details { overflow-x: auto; }
table { margin: .5rem 0; border-collapse: collapse; font-size: .9rem; white-space: nowrap; }
caption { text-align: left; }
th, td { padding: .15rem .6rem; border-bottom: 1px solid var(--grid); text-align: right; }
)css";

std::string statements(const Result& result) {
  std::string html = "<ul>\n";
  for (const Statement& statement : result.statements) {
    html += "<li>";
    if (statement.verdict) {
      html += fmt::format("{}<br><strong class='v{}'>{}</strong>: ", escaped(statement.claim),
                          static_cast<int>(*statement.verdict),
                          name_in(claim_verdict_names, *statement.verdict));
    }
    html += fmt::format("{} <small>({})</small></li>\n", escaped(statement.text),
                        name_in(origin_names, statement.origin));
  }
  return html + "</ul>\n";
}

std::string provenance(const Result& result) {
  return fmt::format("<p>{}<br><code>{}</code></p>\n", escaped(describe(result.device)),
                     escaped(result.command));
}

std::string table(const Panel& panel) {
  const Chart& chart = panel.chart;
  std::string html = fmt::format("<table><caption>{}</caption>\n<tr><th>{}</th>",
                                 escaped(panel.caption), escaped(chart.x.label));
  for (const Series& series : chart.series) {
    html += fmt::format("<th>{}</th>", escaped(label_of(series)));
  }
  html += "</tr>\n";
  for (const double x : columns_of(chart)) {
    html += fmt::format("<tr><th>{}</th>", escaped(quantity(x, chart.x.unit)));
    for (const Series& series : chart.series) {
      html += fmt::format("<td>{}</td>", escaped(figure_at(series, x, chart.y.unit)));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string legend(const Comparison& comparison) {
  std::string html;
  for (const Series* const series : comparison.distinct_series()) {
    html += fmt::format("<span class='key'>{} {}</span>\n", svg_key(comparison, *series),
                        escaped(label_of(*series)));
  }
  return html;
}

std::string section(const Chart& chart, std::span<const Result> recorded) {
  const Comparison comparison = compare(chart, recorded);
  std::string figures;
  std::string tables;
  for (const Panel& panel : comparison.panels) {
    figures += fmt::format("<figure><figcaption title='{0}'>{0}</figcaption>\n{1}</figure>\n",
                           escaped(panel.caption), svg_plot(comparison, panel));
    tables += table(panel);
  }
  return fmt::format(
      "<h2>{}</h2>\n<div>{}</div>\n<div class='panels'>\n{}</div>\n"
      "<details><summary>Figures</summary>\n{}</details>\n",
      escaped(chart.title), legend(comparison), figures, tables);
}

}  // namespace

std::string to_html(const Result& result, std::span<const Result> recorded) {
  const std::string title = "Lab: " + result.lab;
  std::string html =
      fmt::format("<h1>{}</h1>\n", escaped(title)) + provenance(result) + statements(result);
  html +=
      fmt::format("<p><small>{} Bars span the quartiles; dashed lines are modelled.</small></p>\n",
                  how_to_read);
  for (const Chart& chart : result.charts) html += section(chart, recorded);
  for (const Result& other : recorded) {
    html += fmt::format("<h2>Recorded: {}</h2>\n", escaped(other.device.name));
    html += provenance(other) + statements(other);
  }
  return html_page(title, html, fmt::format("{}{}", plot_style, style_sheet));
}

}  // namespace cltutor::labs
