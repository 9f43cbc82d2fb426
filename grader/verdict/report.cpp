#include "verdict/report.hpp"

namespace cltutor {

void Report::withhold_seeds() {
  seed.reset();
  for (Finding& finding : findings) {
    if (finding.input) finding.input->seed.reset();
  }
}

void Report::withhold_hidden_cases() {
  for (Finding& finding : findings) {
    if (!finding.is_of_hidden_case) continue;
    // A program can put what it sees into any text: a kernel's name, or that of a file.
    const bool is_in_sources =
        sources.contains(finding.place.file) &&
        finding.place.line <= 1 + std::ranges::count(sources.at(finding.place.file), '\n');
    finding = {.code = finding.code,
               .place = is_in_sources ? Place{finding.place.file, finding.place.line} : Place{},
               .account = {{"about.hidden"}},
               .is_of_hidden_case = true};
  }
}

}  // namespace cltutor
