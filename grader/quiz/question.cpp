#include "quiz/question.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "quiz/draft.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all = [] {
    std::vector<Kind> found;
    for (const auto of_topic : topics) {
      for (const Kind& kind : of_topic()) found.push_back(kind);
    }
    return found;
  }();
  return all;
}

const Kind& kind_named(const std::string& id) {
  std::vector<std::string> ids;
  for (const Kind& kind : kinds()) {
    if (kind.id == id) return kind;
    ids.push_back(kind.id);
  }
  throw Error("there is no kind of question `{}`. Did you mean `{}`?", id, nearest(id, ids));
}

double Question::tolerance() const {
  return decimals == 0 ? 0 : std::pow(10.0, -decimals);
}

bool Question::is_right_option(std::size_t index) const {
  return key.find(letter_of(index)) != std::string::npos;
}

std::vector<Question> make_questions(const Kit& kit, std::span<const Order> orders) {
  std::vector<Question> questions;
  if (orders.empty()) return questions;
  Bench bench(kit);
  for (const Order& order : orders)
    questions.push_back(write_question(kind_named(order.kind), order.seed, bench));
  return questions;
}

}  // namespace cltutor::quiz
