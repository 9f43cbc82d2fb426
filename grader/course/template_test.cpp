#include "course/template.hpp"

#include <cltutor/catch.hpp>

#include "base/text.hpp"
#include "course/gaps.hpp"
#include "course/placeholders.hpp"

using namespace cltutor;

TEST_CASE("placeholders nest, keep their indentation, and leave no blank line") {
  const std::map<std::string, std::string> texts{
      {"type", "int"}, {"zero.int", "0"}, {"none", ""}, {"two", "a(${type});\n\nb();\n"}};
  CHECK(fill_placeholders("{{ ${zero.${type}} }} $x\n\n  ${none}\n  ${two}\n", texts, "f") ==
        "{{ 0 }} $x\n\n  a(int);\n\n  b();\n");
  CHECK_THROWS_WITH(fill_placeholders("\n${typ}", texts, "f"),
                    ContainsSubstring("f:2") && ContainsSubstring("${type}"));
  CHECK_THROWS_WITH(fill_placeholders("${type", texts, "f"), ContainsSubstring("not closed"));
}

TEST_CASE("texts that multiply are refused") {
  std::map<std::string, std::string> texts{{"6", std::string(100, 'x')}};
  for (int level = 0; level < 6; ++level) {
    for (int copy = 0; copy < 30; ++copy)
      texts[std::to_string(level)] += "${" + std::to_string(level + 1) + '}';
  }
  CHECK_THROWS_WITH(fill_placeholders("${0}", texts, "f"), ContainsSubstring("1 MiB"));
}

TEST_CASE("a marker that would hide nothing makes no skeleton") {
  CHECK(with_empty_gaps("a\n // BEGIN YOUR CODE\nb\n// END YOUR CODE\n") ==
        "a\n // BEGIN YOUR CODE\n\n// END YOUR CODE\n");
  CHECK(!with_empty_gaps("{ // BEGIN YOUR CODE\nb\n} // END YOUR CODE\n"));
}

TEST_CASE("every template has thousands of variants, and each draw is an exercise") {
  const std::vector<fs::path> folders = template_folders(CLTUTOR_SOURCE_FOLDER);
  CHECK(folders.size() >= 12);
  const ScratchFolder scratch;
  for (const fs::path& folder : folders) {
    const Template model(folder);
    INFO(model.id());
    CHECK(model.variants() >= 2000);
    for (int number = 0; number < 20; ++number) {
      const Draw draw = model.draw({1, 2}, std::to_string(number));
      CHECK(model.write_exercise(draw, scratch.path()).draw == draw);
      for (const auto& [name, text] : model.task(draw))
        CHECK(text != (model.answer(draw).contains(name) && contains(text, gap_begins)
                           ? model.answer(draw).at(name)
                           : ""));
    }
  }
}
