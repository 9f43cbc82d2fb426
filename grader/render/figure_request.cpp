#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "render/chart.hpp"
#include "render/figures.hpp"

namespace cltutor {
namespace {

constexpr double request_left = 70;
constexpr double request_width = figure_width - request_left - 4;

double as_real(std::uint64_t number) {
  return static_cast<double>(number);
}

/// The request comes from the student's process, and may be anything.
bool is_drawable(const WorstRequest& request, const Profile& profile) {
  return !request.lanes.empty() && request.lanes.size() <= 2 * profile.lanes &&
         std::ranges::all_of(request.lanes, [&](const LaneAccess& each) {
           return each.lane < profile.lanes && each.bytes > 0 && each.bytes <= 128;
         });
}

std::string draw_sectors(const WorstRequest& request, const Profile& profile) {
  const std::size_t size = profile.sector_bytes;
  std::map<std::uint64_t, std::set<std::size_t>> bytes_by_sector;
  for (const LaneAccess& access : request.lanes) {
    for (std::uint64_t at = access.address; at < access.address + access.bytes; ++at) {
      bytes_by_sector[at / size].insert(at % size);
    }
  }
  const double step = std::min(160.0, request_width / as_real(bytes_by_sector.size()));
  const double width = step - std::min(5.0, step / 6);
  const double start = request_left + (request_width - step * as_real(bytes_by_sector.size())) / 2;
  const auto x_of = [&](std::uint64_t address) {
    const auto index = std::distance(bytes_by_sector.begin(), bytes_by_sector.find(address / size));
    return start + step * as_real(index) + width * as_real(address % size) / as_real(size);
  };

  std::string svg = svg_text(0, 20, "start", "work-item") + svg_text(0, 118, "start", "sector") +
                    svg_text(0, 146, "start", "at byte") + "<g class='small'>";
  const double lane_step = request_width / as_real(profile.lanes);
  for (const LaneAccess& access : request.lanes) {
    const double x = request_left + lane_step * (as_real(access.lane) + 0.5);
    const double half = width * as_real(std::min(access.bytes, size)) / as_real(size) / 2;
    svg += svg_box("box", x - lane_step / 2 + 1, 5, lane_step - 2, 22) +
           svg_line("link", x, 27, x_of(access.address) + half, 100);
    if (lane_step > 20 || access.lane % 4 == 0)
      svg += svg_text(x, 20, "middle", std::to_string(request.first_item + access.lane));
  }
  std::size_t used = 0;
  double free_from = 0;
  for (const auto& [sector, bytes] : bytes_by_sector) {
    const double x = x_of(sector * size);
    svg += svg_box("idle", x, 100, width, 28);
    for (auto first = bytes.begin(); first != bytes.end();) {
      const auto last =
          std::adjacent_find(first, bytes.end(), [](auto a, auto b) { return b != a + 1; });
      const auto next = last == bytes.end() ? last : std::next(last);
      svg += svg_box("used", x_of(sector * size + *first), 100,
                     width * as_real(std::distance(first, next)) / as_real(size), 28);
      first = next;
    }
    used += bytes.size();
    if (x < free_from) continue;
    svg +=
        svg_text(x, 146, "start", std::to_string((sector - bytes_by_sector.begin()->first) * size));
    free_from = x + 60;
  }
  return svg_figure(
      "sectors", 154, svg + "</g>",
      fmt::format("{} moves {} of {} bytes, and wants {} of those {} bytes (blue). Modelled.",
                  "This request", counted(bytes_by_sector.size(), "sector"), size, used,
                  bytes_by_sector.size() * size));
}

std::string draw_banks(const WorstRequest& request, const Profile& profile) {
  constexpr std::size_t word_bytes = 4;
  constexpr double row = 15;
  std::map<std::size_t, std::map<std::uint64_t, std::vector<std::size_t>>> lanes_by_phase_and_word;
  for (const LaneAccess& access : request.lanes) {
    const std::size_t words = (access.bytes + word_bytes - 1) / word_bytes;
    auto& phase =
        lanes_by_phase_and_word[access.lane / std::max<std::size_t>(1, profile.banks / words)];
    const std::uint64_t last = (access.address + access.bytes - 1) / word_bytes;
    for (std::uint64_t word = access.address / word_bytes; word <= last; ++word) {
      phase[word].push_back(request.first_item + access.lane);
    }
  }
  const double step = request_width / as_real(profile.banks);
  // A narrow screen shows only the left part, so the row starts near the busiest bank if need be.
  std::vector<std::size_t> load(profile.banks);
  for (const auto& [phase, words] : lanes_by_phase_and_word) {
    for (const auto& [word, items] : words) ++load[word % profile.banks];
  }
  const std::size_t busiest = std::ranges::max_element(load) - load.begin();
  const std::size_t first_bank = busiest < profile.banks / 4 ? 0 : busiest - 2;
  const auto x_of = [&](std::uint64_t word) {
    return request_left + step * as_real((word + profile.banks - first_bank) % profile.banks);
  };
  std::string words_drawn;
  std::size_t passes = 0;
  for (const auto& [phase, words] : lanes_by_phase_and_word) {
    std::vector<std::size_t> next_pass(profile.banks, passes);
    for (const auto& [word, items] : words) {
      const double x = x_of(word);
      const double y = 22 + row * as_real(next_pass[word % profile.banks]++);
      words_drawn += svg_box("used", x + 1, y, step - 2, row - 2) +
                     svg_text(x + step / 2, y + 10, "middle",
                              fmt::format("{}{}", items.front(), items.size() > 1 ? "+" : ""));
    }
    passes = std::ranges::max(next_pass);
  }
  std::string svg = svg_text(0, 14, "start", "bank") + "<g class='small'>";
  for (std::size_t bank = 0; bank < profile.banks; ++bank) {
    const double x = x_of(bank);
    svg += svg_text(x + step / 2, 14, "middle", std::to_string(bank)) +
           svg_box("idle", x + 1, 22, step - 2, row * as_real(passes) - 2);
  }
  for (std::size_t pass = 0; pass < passes; ++pass) {
    svg += svg_text(0, 32 + row * as_real(pass), "start", fmt::format("pass {}", pass + 1));
  }
  return svg_figure(
      "banks", 26 + row * as_real(passes),
      fmt::format("{}</g><g class='on'>{}</g>", svg, words_drawn),
      fmt::format("A bank serves one word in each pass, so this request takes {} {}. "
                  "The numbers are work-items; + marks a word that several share. Modelled.",
                  passes, passes == 1 ? "pass" : "passes"));
}

}  // namespace

std::string request_figure(const LineTraffic& line, const Profile& profile) {
  if (!is_drawable(line.worst, profile) || line.space == Space::image) return "";
  return line.space == Space::local ? draw_banks(line.worst, profile)
                                    : draw_sectors(line.worst, profile);
}

}  // namespace cltutor
