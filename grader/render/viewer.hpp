#pragma once

#include <functional>

#include "render/json.hpp"
#include "verdict/schedule.hpp"
#include "verdict/sights.hpp"

/// What the viewer is given. workbench/src/viewer/footage.ts has the same types.
namespace cltutor {

/// The launches that can be watched, and the findings among them.
OrderedJson overview_json(const Report& report, const Evidence& evidence,
                          std::span<const Sight> sights, const View& view);
OrderedJson footage_json(const Footage& footage);

/// The viewer for a page that has no server. It is empty if no finding has anything to show.
struct EmbeddedViewer {
  std::string style{};
  std::string data{};
  std::string script{};
  std::vector<std::size_t> findings{};  ///< Those that it shows.
};

/// With as many findings as fit into `bytes`.
EmbeddedViewer embed_viewer(const Report& report, const Evidence& evidence, const View& view,
                            const std::function<Footage(const Sight&)>& footage_of,
                            std::size_t bytes);

}  // namespace cltutor
