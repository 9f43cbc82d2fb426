#pragma once

#include "course/submission.hpp"
#include "course/workspace.hpp"
#include "verdict/report.hpp"

namespace cltutor {

/// Notes the verdict on the workspace's own files.
inline void note_verdict(const Workspace& workspace, const Submission& submission,
                         const Report& report) {
  using enum ExerciseProgress::State;
  workspace.change_progress([&](Progress& progress) {
    progress[report.exercise].state = report.verdict == Verdict::pass   ? passed
                                      : report.verdict == Verdict::fail ? failing
                                                                        : provisional;
    progress[report.exercise].checked = submission.fingerprint();
  });
}

}  // namespace cltutor
