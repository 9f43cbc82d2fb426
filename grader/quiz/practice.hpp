#pragma once

#include "quiz/question.hpp"
#include "render/style.hpp"

/// Choosing and showing questions for a learner.
namespace cltutor::quiz {

/// Those of a lesson, by its number, its folder's name or a part of that; or one kind, by its id.
/// With an empty name, all. The kinds that the lesson teaches come before those that it repeats.
std::vector<const Kind*> kinds_for(const std::string& name);

/// The kinds take turns. A `count` of 0 means one of each, or three of a single kind.
std::vector<Order> practice_orders(const std::string& name, std::uint64_t seed, std::size_t count);

std::string key_with_unit(const Question& question);

/// A question's Markdown, with its prose wrapped and its code indented.
std::string for_terminal(const std::string& markdown, const Style& style);

/// As a lesson's page has them.
std::string folded_markdown(std::span<const Question> questions);

}  // namespace cltutor::quiz
