#include "run/locator.hpp"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <mutex>

#include "support/supervised.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

bool is_users_own(const std::string& file) {
  for (const char* const ours : {"/usr/include/", "/usr/lib/", "/include/c++/", "/include/CL/",
                                 "include/cltutor/", "libsanitizer/", "../"}) {
    if (contains(file, ours)) return false;
  }
  const std::string name = fs::path(file).filename();
  return contains(name, ".") && name != "driver.cpp";
}

using Lines = std::map<std::uint64_t, Location>;

/// Adds the frames that are new, with one run of `addr2line`.
void look_up(const std::vector<std::uint64_t>& frames, const fs::path& executable,
             const Sandbox* sandbox, Lines& lines) {
  Command command{.words = {"addr2line", "--addresses", "--inlines", "--exe", executable}};
  const std::size_t known = lines.size();
  for (const std::uint64_t frame : frames) {
    if (lines.try_emplace(frame).second) command.words.push_back(fmt::format("{:#x}", frame));
  }
  if (lines.size() == known) return;
  // Each address is followed by its line, and then by those that it is inlined into.
  std::uint64_t frame = 0;
  for (const std::string& line : lines_of(run_tool(confined(command, sandbox)).output)) {
    if (line.starts_with("0x") && !contains(line, ":")) {
      frame = std::strtoull(line.c_str(), nullptr, 16);
    } else if (lines[frame].line == 0) {
      lines[frame] = first_own_line(line);
    }
  }
}

}  // namespace

Location first_own_line(const std::string& text) {
  for (std::string line : lines_of(text)) {
    line = trim(line.substr(0, line.find(" (discriminator")));
    if (line.starts_with('#')) line = line.substr(line.rfind(' ') + 1);  // "#1 0x4 in f() file:2"
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() < 2 || !is_users_own(parts[0])) continue;
    const int number = std::atoi(parts[1].c_str());
    if (number > 0) return {fs::path(parts[0]).lexically_normal(), number};
  }
  return {};
}

Locator locator_for(const fs::path& executable, const Sandbox* sandbox) {
  struct Known {
    std::mutex mutex;
    Lines lines;
  };
  return [executable, sandbox,
          known = std::make_shared<Known>()](const std::vector<std::uint64_t>& frames) {
    const std::scoped_lock lock(known->mutex);
    look_up(frames, executable, sandbox, known->lines);
    for (const std::uint64_t frame : frames) {
      if (known->lines[frame].line != 0) return known->lines[frame];
    }
    return Location{};
  };
}

}  // namespace cltutor
