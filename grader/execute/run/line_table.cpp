#include "execute/run/line_table.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "verdict/build_errors.hpp"

namespace cltutor {

void look_up(const std::set<std::uint64_t>& frames, const fs::path& executable,
             const Sandbox* sandbox, LineTable& lines) {
  constexpr std::size_t most = 20'000;  // What fits on a command line.
  Command command{.words = {"addr2line", "--addresses", "--inlines", "--exe", executable}};
  const std::size_t known = lines.size();
  for (const std::uint64_t frame : frames) {
    if (lines.size() < most && lines.try_emplace(frame).second)
      command.words.push_back(fmt::format("{:#x}", frame));
  }
  if (lines.size() == known) return;
  // Each address is followed by its line, and then by those that it is inlined into.
  std::uint64_t frame = 0;
  for (const std::string& line : lines_of(run_tool(confined(command, sandbox)).output)) {
    if (line.starts_with("0x") && !contains(line, ":")) {
      frame = std::strtoull(line.c_str(), nullptr, 16);
    } else if (const Location own = own_line_in(line); own.line != 0) {
      // An interpreter may come with lines of sources that are not installed.
      if (!own.file.starts_with("/usr/") || fs::exists(own.file)) lines[frame].push_back(own);
    }
  }
}

}  // namespace cltutor
