#include "cli/verify/leaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/edition.hpp"
#include "course/likeness.hpp"
#include "course/tokens.hpp"
#include "kit_config.hpp"

namespace cltutor {
namespace {

/// The code in a file of the edition, be it a source or a text.
std::string code_in(const std::string& name, const fs::path& file) {
  // The grader has no kernels, and the template is the answer to every exercise that is new.
  if (name.starts_with("grader/") || name.starts_with("template/")) return "";
  static const std::set<std::string> other_kinds{".css", ".js", ".json", ".pdf",
                                                 ".png", ".py", ".svg",  ".toml"};
  if (other_kinds.contains(file.extension())) return "";
  std::string text = read_file(file);
  if (file.extension() != ".md") return text;
  std::string code;
  bool is_fenced = false;
  for (const std::string& line : lines_of(text)) {
    const bool is_fence = trim(line).starts_with("```");
    if (is_fenced && !is_fence) code += line + '\n';
    is_fenced ^= is_fence;
  }
  return code;
}

/// The declaration without the function's name, and perhaps without those of its parameters.
std::string signature_of(const Exercise& exercise, bool names_parameters) {
  const std::vector<std::string_view> tokens = tokens_of(exercise.function);
  std::string signature;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1] : "";
    const bool is_name = next == "(" || (!names_parameters && (next == "," || next == ")"));
    if (!is_name || !is_word(tokens[i])) signature += tokens[i];
  }
  return signature;
}

bool could_answer(const Exercise& one, const Exercise& other) {
  const bool has_other_name = one.function_name() != other.function_name();
  return signature_of(one, has_other_name) == signature_of(other, has_other_name);
}

Submission skeleton_for(const Exercise& own, const Exercise& other) {
  Submission skeleton = read_submission(own.folder, own);
  if (own.function_name() != other.function_name()) {
    skeleton.files.at(host_file).insert(
        0, fmt::format("#define {} {}\n", own.function_name(), other.function_name()));
  }
  return skeleton;
}

}  // namespace

std::vector<Claim> find_shipped_answers(const Kit& kit, const Course& course,
                                        std::span<const Exercise* const> exercises) {
  struct Answer {
    const Exercise* exercise;
    std::string file;
    AnswerPrint print;
  };
  std::vector<Answer> answers;
  for (const Exercise& each : course.exercises()) {
    std::set<std::string> sources{host_file, kernel_file};
    for (const fs::path& file : each.project ? files_below(each.folder) : std::vector<fs::path>{}) {
      if (is_project_file(file.filename()) && file.filename() != prediction_file)
        sources.insert(file.filename());
    }
    for (const std::string& file : sources) {
      if (!fs::exists(each.solution_folder / file) || !fs::exists(each.folder / file)) continue;
      answers.push_back({&each, file,
                         AnswerPrint(read_source(each.solution_folder / file),
                                     read_source(each.folder / file), file.ends_with(".cl"))});
    }
  }

  std::vector<Claim> claims;
  Edition edition;
  try {
    edition = list_edition(kit.root, split(config::edition_parts, ';'), course, course.exercises());
  } catch (const Error& error) {
    return {{"the students' edition", Claim::Result::broken, error.what()}};
  }
  for (const auto& entry : edition.files) {
    const auto& [name, file] = entry;
    const CodePrint code(code_in(name, file));
    const bool is_asked = std::ranges::any_of(
        exercises, [&](const Exercise* each) { return is_within(entry.second, each->folder); });
    for (const Answer& answer : answers) {
      if (!is_asked && std::ranges::count(exercises, answer.exercise) == 0) continue;
      if (!answer.print.is_in(code)) continue;
      claims.push_back(
          {answer.exercise->id + " leak", Claim::Result::broken,
           fmt::format("students get {}, which holds the answer for its {}", name, answer.file)});
    }
  }
  if (!claims.empty()) return claims;
  return {{.subject = exercises.size() == 1 ? exercises[0]->id + " leaks" : "leaks",
           .detail = "no answer was found in the files that students get"}};
}

void verify_skeletons_elsewhere(const Builder& builder, CheckOptions options, const Course& course,
                                std::span<const Exercise* const> exercises,
                                const Verifier::Listener& listener) {
  // A grade may do without timing, and with fewer stages a slow skeleton would look right.
  options.stages = all_stages;
  options.stages.erase(Stage::timing);
  const auto is_asked = [&](const Exercise& each) {
    return std::ranges::count(exercises, &each) != 0;
  };
  for (const Exercise& own : course.exercises()) {
    for (const Exercise& other : course.exercises()) {
      if (&own == &other || !(is_asked(own) || is_asked(other)) || !could_answer(own, other))
        continue;
      const Report report = check_submission(builder, other, skeleton_for(own, other), options);
      Claim claim{.subject = fmt::format("{} skeleton, as an answer to {}", own.id, other.id)};
      if (report.verdict == Verdict::fail && report.points == 0) {
        claim.detail = name_of(report.findings.front().code);
      } else if (simulator_ran(report)) {
        claim = {claim.subject, Claim::Result::broken,
                 "is a leak: it earns points there untouched"};
      } else {
        claim = {claim.subject, Claim::Result::untested, "may need a stage that did not run"};
      }
      listener(claim);
    }
  }
}

}  // namespace cltutor
