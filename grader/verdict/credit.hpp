#pragma once

#include "verdict/stages.hpp"

/// Part of the points for a safe answer that is not wholly right, or lacks part of the technique.
namespace cltutor {

/// Whether this run has as many right elements as the credit asks for, and breaks no rule.
bool serves(const Credit& credit, const Exercise& exercise, const Evidence& evidence,
            const Outcome& run);

/// One for each of the exercise's credits. The answer must be safe.
std::vector<StepReport> judge_credits(const Exercise& exercise, const Evidence& evidence);

/// What the credits that a report has reached add up to.
double credited_points(const Exercise& exercise, const Report& report);

}  // namespace cltutor
