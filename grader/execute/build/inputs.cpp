#include "execute/build/inputs.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cltutor {

std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files{""};
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

std::vector<std::string> host_files(const Submission& submission, const char* extension) {
  std::vector<std::string> files{fs::path(host_file).replace_extension(extension)};
  for (const auto& [name, text] : submission.files) {
    if (name.ends_with(".cpp") && name != host_file)
      files.push_back(fs::path(name).replace_extension(extension));
  }
  return files;
}

std::string digest_of_inputs(const fs::path& folder, const Submission& submission) {
  std::vector<std::string> inputs;
  for (const std::string& rule : host_files(submission, ".d"))
    std::ranges::copy(prerequisites(read_file(folder / rule)), std::back_inserter(inputs));
  std::string all;
  for (const fs::path file : inputs) {
    if (file.extension() == ".gch") continue;  // Ours, and large.
    const auto own = submission.files.find(file.lexically_normal());
    all += own != submission.files.end()        ? digest(own->second)
           : fs::is_regular_file(folder / file) ? digest(read_file(folder / file))
                                                : "gone";
  }
  return digest(all);
}

}  // namespace cltutor
