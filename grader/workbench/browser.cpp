#include "workbench/browser.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdlib>

#include "base/process.hpp"
#include "base/text.hpp"

namespace cltutor::workbench {

void open_in_browser(const std::string& address, const fs::path& folder) {
  std::string opener = split(environment("BROWSER"), ':').front();
  if (opener.empty() && find_program("wslview")) opener = "wslview";
  if (opener.empty() && !(environment("DISPLAY") + environment("WAYLAND_DISPLAY")).empty())
    opener = "xdg-open";
  if (opener.empty() || !find_program(opener)) return;

  const fs::path page = folder / "workbench.html";
  const mode_t usual = umask(S_IRWXG | S_IRWXO);
  write_file(page, fmt::format("<!DOCTYPE html>\n<title>cltutor</title>\n"
                               "<meta http-equiv='refresh' content='0; url={0}'>\n"
                               "<a href='{0}'>Open the workbench</a>\n",
                               address));
  umask(usual);
  // The shell ends at once, so the browser is no child of ours, and outlives us.
  const std::string command = fmt::format("setsid {} {} </dev/null >/dev/null 2>&1 &",
                                          shell_quote(opener), shell_quote(page.string()));
  [[maybe_unused]] const int status = std::system(command.c_str());
}

}  // namespace cltutor::workbench
