#pragma once

#include <optional>
#include <string>

namespace cltutor {

constexpr const char* gap_begins = "// BEGIN YOUR CODE";
constexpr const char* gap_ends = "// END YOUR CODE";

/// The first way in which a skeleton differs from its solution outside the marked gaps.
std::optional<std::string> difference_outside_gaps(const std::string& skeleton,
                                                   const std::string& solution);

/// The skeleton of a solution. Nothing if the markers do not pair up.
std::optional<std::string> with_empty_gaps(const std::string& solution);

/// `source` with what `other` has in its gaps. Nothing if they have not the same number.
std::optional<std::string> with_gaps_of(const std::string& source, const std::string& other);

}  // namespace cltutor
