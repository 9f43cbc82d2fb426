#pragma once

#include "render/viewer.hpp"

/// A report as the page gets it. workbench/src/server.ts has the same types.
namespace cltutor::workbench {

OrderedJson findings_json(const Findings& findings, const std::string& exercise, const View& view);
OrderedJson stage_json(Stage stage, std::string_view status, const std::string& detail);
OrderedJson results_json(const Report& report, const View& view);

/// The few modelled totals that tell one form of an answer from another.
OrderedJson counts_json(const TrafficReport& traffic);

/// A check or an experiment whose launches can be watched.
struct Viewable {
  Report report;
  const Evidence* evidence = nullptr;  ///< It lives as long as `footage`.
  std::vector<Sight> sights{};
  std::function<Footage(const Sight&, std::size_t bytes, std::optional<std::size_t> warp)>
      footage{};
};

std::shared_ptr<const Viewable> make_viewable(const Report& report, const Evidence& evidence,
                                              decltype(Viewable::footage) footage);

}  // namespace cltutor::workbench
