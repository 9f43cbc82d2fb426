#include "render/style.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"

namespace cltutor {

Style Style::for_descriptor(int descriptor) {
  Style style;
  if (isatty(descriptor) == 0) return style;
  style.colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= 40) {
    style.width = std::min<std::size_t>(style.width, size.ws_col - 1);
  }
  return style;
}

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array codes{"1", "2", "1;32", "1;31", "1;33"};
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

std::string Style::wrap(std::string_view text, std::size_t indent) const {
  const std::string margin(indent, ' ');
  std::string wrapped;
  for (const std::string& paragraph : lines_of(text)) {
    std::string_view rest = paragraph;
    while (!paragraph.starts_with(' ') && indent + rest.size() > width) {
      const std::size_t blank = rest.rfind(' ', width - indent);
      if (blank == std::string_view::npos) break;
      wrapped += fmt::format("{}{}\n", margin, rest.substr(0, blank));
      rest.remove_prefix(blank + 1);
    }
    wrapped += fmt::format("{}{}\n", rest.empty() ? "" : margin, rest);
  }
  return wrapped;
}

}  // namespace cltutor
