#include "cli/verify/templates.hpp"

#include <set>

#include "base/text.hpp"
#include "course/gaps.hpp"
#include "course/likeness.hpp"
#include "execute/samples.hpp"

namespace cltutor {
namespace {

/// "border = wrap", for a draw that differs from `own` in that alone.
std::string difference_of(const Draw& other, const Draw& own) {
  return describe(Draw{*std::ranges::mismatch(other, own).in1});
}

/// What a student has who pastes a neighbour's code into the gaps of their own skeleton.
Submission copied_from(const Template& model, const Draw& other, const Draw& own) {
  const FileTexts answer = model.answer(own);
  Submission copy{.files = model.answer(other)};
  for (auto& [name, text] : copy.files) text = with_gaps_of(answer.at(name), text).value_or(text);
  return copy;
}

/// Needs no device, and so can look at many more variants than are checked.
Claim verify_neighbours(const Builder& builder, const Template& model,
                        std::span<const Draw> draws) {
  const ScratchFolder scratch;
  const auto exercise_of = [&](const Draw& draw) {
    return model.write_exercise(draw, scratch.path() / "whole");
  };
  SampleRecorder recorder(builder, exercise_of(draws.front()), model);
  std::size_t pairs = 0;
  for (const Draw& draw : draws) {
    const Exercise own = exercise_of(draw);
    const std::string asked = recorder.hand_out(own, scratch.path() / "student");
    for (const Draw& other : model.neighbours(draw)) {
      const Exercise theirs = exercise_of(other);
      const char* const problem =
          recorder.hand_out(theirs, scratch.path() / "student") == asked
              ? "the check asks for the same"
          : copied_from(model, other, draw).files == model.answer(draw)
              ? "the code in the gaps is the same"
          : model.task(other).at("README.md") == model.task(draw).at("README.md")
              ? "the sheet says the same"
          : theirs.points != own.points ? "the points are not the same"
                                        : nullptr;
      ++pairs;
      if (problem == nullptr) continue;
      return {model.id() + " neighbours", Claim::Result::broken,
              fmt::format("{} with {} as with {}", problem, difference_of(other, draw),
                          describe(draw))};
    }
  }
  return {.subject = model.id() + " neighbours",
          .detail = counted(pairs, "pair") +
                    " of variants with one other choice differ in sheet, answer and output"};
}

class DrawVerifier {
 public:
  DrawVerifier(const Builder& builder, const CheckOptions& options, const Template& model,
               const Draw& draw, const fs::path& course, const Verifier::Listener& listener)
      : builder_(builder),
        options_(options),
        model_(model),
        listener_(listener),
        exercise_(model.write_exercise(draw, course)),
        answer_{.files = model.answer(draw)} {
    require_known_budgets(exercise_);
    model.write_solution(draw, exercise_);
  }

  void verify(std::size_t sample) const {
    SampleRecorder(builder_, exercise_, model_).hand_out(exercise_, scratch_.path() / "student");
    Verifier(builder_, options_, listener_).verify(exercise_, sample);
    verify_samples(
        read_exercise(scratch_.path() / "student/exercises" / exercise_.lesson / exercise_.id));
    verify_no_leak();
    verify_copies(sample);
  }

 private:
  void claim(const std::string& subject, const std::vector<std::string>& problems,
             const std::string& otherwise) const {
    listener_({exercise_.id + ' ' + subject,
               problems.empty() ? Claim::Result::holds : Claim::Result::broken,
               problems.empty() ? otherwise : join(problems, "; ")});
  }

  void verify_samples(const Exercise& handed) const {
    const Verifier verifier(builder_, options_, listener_);
    verifier.verify_variant(handed, {.name = "solution, on the samples", .submission = answer_});
    verifier.verify_variant(handed, {.name = "skeleton, on the samples",
                                     .submission = read_submission(handed.folder),
                                     .finding = handed.skeleton_finding});
  }

  void verify_no_leak() const {
    const FileTexts task = model_.task(exercise_.draw);
    std::vector<std::string> problems;
    for (const auto& [source, text] : answer_.files) {
      const AnswerPrint print(text, task.at(source), source == kernel_file);
      for (const auto& [name, handed] : task) {
        if (print.is_in(CodePrint(handed)))
          problems.push_back(fmt::format("{} holds the answer for {}", name, source));
      }
    }
    claim("leaks", problems, "no answer was found in the files that students get");
  }

  /// For each choice, one other option.
  void verify_copies(std::size_t sample) const {
    std::vector<Draw> others = model_.neighbours(exercise_.draw);
    std::ranges::sort(others, {}, [&](const Draw& each) {
      return digest(fmt::format("{} {}", options_.seed, describe(each)));
    });
    std::set<std::string> tried;
    for (const Draw& other : others) {
      if (sample != 0 && tried.size() == sample) return;
      if (!tried.insert(std::ranges::mismatch(other, exercise_.draw).in1->first).second) continue;
      const Report report = check_submission(builder_, exercise_,
                                             copied_from(model_, other, exercise_.draw), options_);
      const bool is_no_help =
          report.verdict == Verdict::fail && 2 * report.points <= exercise_.points;
      listener_({fmt::format("{} answer to {}", exercise_.id, difference_of(other, exercise_.draw)),
                 is_no_help              ? Claim::Result::holds
                 : simulator_ran(report) ? Claim::Result::broken
                                         : Claim::Result::untested,
                 is_no_help ? std::string(name_of(report.findings.front().code))
                            : "earns more than half of the points here"});
    }
  }

  const Builder& builder_;
  const CheckOptions& options_;
  const Template& model_;
  const Verifier::Listener& listener_;
  Exercise exercise_;
  Submission answer_;
  ScratchFolder scratch_;
};

}  // namespace

void verify_template(const Builder& builder, const CheckOptions& options, const Template& model,
                     const TemplateSample& sample, const Verifier::Listener& listener) {
  std::vector<Draw> draws(sample.draws * (sample.variants == 0 ? 10 : 2));
  for (std::size_t i = 0; i < draws.size(); ++i)
    draws[i] = model.draw({options.seed, 0}, std::to_string(i));
  listener(verify_neighbours(builder, model, draws));

  for (std::size_t number = 1; number <= sample.draws; ++number) {
    const Draw& draw = draws[number - 1];
    const ScratchFolder scratch;
    const fs::path course = sample.keep.empty()
                                ? scratch.path()
                                : sample.keep / fmt::format("{}-{}", model.id(), number);
    const DrawVerifier verifier(builder, options, model, draw, course, listener);
    listener({fmt::format("{} draw {}", model.id(), number), Claim::Result::holds,
              fmt::format("is one of {:.0f} variants, with {}", model.variants(), describe(draw))});
    verifier.verify(sample.variants);
  }
}

}  // namespace cltutor
