#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "quiz/question.hpp"

/// Questions for an exam, on paper or on a learning platform.
namespace cltutor::quiz {

struct Paper {
  std::string student;
  std::string name;
  std::vector<Question> questions;
};

/// One printable HTML file, in which each student starts a page.
std::string exam_papers(const std::string& title, std::span<const Paper> papers, bool with_keys);

/// For Moodle's question bank: a category for each kind, to draw random questions from.
std::string moodle_xml(const std::string& title, std::span<const Paper> papers);

/// The files of a QTI 1.2 zip for Canvas: one quiz, with a group for each kind that picks one.
std::map<std::string, std::string> qti_files(const std::string& title,
                                             std::span<const Paper> papers);

}  // namespace cltutor::quiz
