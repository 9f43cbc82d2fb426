#pragma once

#include <map>
#include <string>

#include "base/files.hpp"

namespace cltutor {

/// Puts one of `texts` in the place of each `${name}`. A text, and a name, may have placeholders of
/// its own. A text of several lines keeps the indentation of the line that it is put into, and a
/// line that comes out blank is dropped. An error names `file` and the line.
std::string fill_placeholders(const std::string& text,
                              const std::map<std::string, std::string>& texts,
                              const fs::path& file);

}  // namespace cltutor
