#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "execute/build/kit.hpp"
#include "render/json.hpp"

/// Generated questions, whose keys come from the simulator.
namespace cltutor::quiz {

class Draft;

struct Kind {
  std::string id;
  std::string title;
  std::vector<std::string> lessons;  ///< Folder names. The first is the one that teaches it.
  void (*write)(Draft&) = nullptr;
};

const std::vector<Kind>& kinds();

/// An unknown id is an error that suggests the nearest one.
const Kind& kind_named(const std::string& id);

/// It asks for a number, or for the letters of all options that are right.
struct Question {
  std::string kind{};
  std::string title{};
  std::string text{};    ///< Markdown, with the options and how to write the answer.
  std::string key{};     ///< As a student would type it.
  std::string worked{};  ///< Markdown.

  std::string stem{};                  ///< The start of `text`, for a form that shows the options.
  std::vector<std::string> options{};  ///< Markdown. The last is "None of these".
  std::string unit{};                  ///< Of a number, in the plural; or "%"; or empty.
  int decimals = 0;                    ///< Of the key.

  /// How far a number may lie from the key: one in the last decimal, and nothing for a whole one.
  [[nodiscard]] double tolerance() const;
  [[nodiscard]] bool is_right_option(std::size_t index) const;

  bool operator==(const Question&) const = default;
};

/// The same order gives the same question on every machine. No question shows its seed.
struct Order {
  std::string kind;
  std::uint64_t seed = 0;
};

/// Throws an `Error` without the simulator, or if that and a worked answer disagree.
std::vector<Question> make_questions(const Kit& kit, std::span<const Order> orders);

struct Marked {
  enum class Result { right, wrong, blank, unreadable };

  Result result = Result::blank;
  std::string why{};  ///< How the answer was read, or why it could not be. It never tells the key.
};

/// Reads an answer as people type it. Lines that start with # are comments.
Marked mark(const Question& question, std::string_view answer);

// These two are in the library of quiz/exports.
OrderedJson question_json(const Question& question);
/// Throws an `Error` that names what is wrong with it.
Question question_from(const OrderedJson& json);

}  // namespace cltutor::quiz
