#pragma once

#include <array>

#include "quiz/draft.hpp"

/// Each file of this folder has the kinds of one topic, and lists them at its end.
namespace cltutor::quiz {

std::vector<Kind> transfer_kinds();
std::vector<Kind> launch_kinds();
std::vector<Kind> flag_kinds();
std::vector<Kind> request_kinds();
std::vector<Kind> storage_kinds();
std::vector<Kind> safety_kinds();
std::vector<Kind> cooperation_kinds();
std::vector<Kind> event_kinds();
std::vector<Kind> reuse_kinds();
std::vector<Kind> occupancy_kinds();
std::vector<Kind> sorting_kinds();
std::vector<Kind> format_kinds();

inline constexpr std::array topics{
    transfer_kinds,    launch_kinds, flag_kinds,  request_kinds,   storage_kinds, safety_kinds,
    cooperation_kinds, event_kinds,  reuse_kinds, occupancy_kinds, sorting_kinds, format_kinds};

/// The folders of the lessons with these numbers.
inline std::vector<std::string> in_lessons(std::initializer_list<int> numbers) {
  static constexpr std::array folders{"01-host-and-device",
                                      "02-work-items",
                                      "03-buffer-flags",
                                      "04-global-memory",
                                      "05-constant-memory",
                                      "06-private-memory",
                                      "07-local-memory",
                                      "08-working-together",
                                      "09-queues-and-events",
                                      "10-streams-shaders-and-cuda",
                                      "11-applications",
                                      "12-capstone",
                                      "13-sub-groups",
                                      "14-occupancy-and-debugging",
                                      "15-sorting-and-irregular-data",
                                      "16-machine-learning",
                                      "17-opencl-3"};
  std::vector<std::string> lessons;
  for (const int number : numbers) lessons.emplace_back(folders.at(number - 1));
  return lessons;
}

inline constexpr Range one_warp{.global = {Bench::lanes}, .local = {Bench::lanes}};

}  // namespace cltutor::quiz
