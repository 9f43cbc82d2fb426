// A question as an assignment stores it. Marking needs nothing else.
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "quiz/question.hpp"

namespace cltutor::quiz {

OrderedJson question_json(const Question& question) {
  return {
      {"kind", question.kind},       {"title", question.title},   {"text", question.text},
      {"key", question.key},         {"worked", question.worked}, {"stem", question.stem},
      {"options", question.options}, {"unit", question.unit},     {"decimals", question.decimals}};
}

Question question_from(const OrderedJson& json) {
  Question question;
  const auto read = [&](const char* name, auto& field) {
    try {
      json.at(name).get_to(field);
    } catch (const OrderedJson::exception&) {
      throw Error("a stored question is damaged: its `{}` is missing, or of the wrong type", name);
    }
  };
  read("kind", question.kind);
  read("title", question.title);
  read("text", question.text);
  read("key", question.key);
  read("worked", question.worked);
  read("stem", question.stem);
  read("options", question.options);
  read("unit", question.unit);
  read("decimals", question.decimals);
  if (question.decimals < 0 || question.decimals > 6 || question.options.size() > 26)
    throw Error("a stored question is damaged: it has too many `decimals` or `options`");
  if (mark(question, question.key).result != Marked::Result::right)
    throw Error("a stored question is damaged: its `key` is no answer to it");
  return question;
}

}  // namespace cltutor::quiz
