#pragma once

#include "base/files.hpp"

namespace cltutor::workbench {

/// Does nothing where there is no desktop. Other users can read a command line, so the browser is
/// given a file in `folder` that only we can read, and that leads on to the address.
void open_in_browser(const std::string& address, const fs::path& folder);

}  // namespace cltutor::workbench
