#include "cli/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "course/gaps.hpp"
#include "course/toml_table.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

using Result = Claim::Result;

/// A right answer that only just passes would fail a student whose answer differs a little.
Exercise with_margin(Exercise exercise) {
  exercise.budgets = tightened(exercise.budgets, 1.2);
  return exercise;
}

std::string summary(const Finding& finding) {
  return fmt::format("{} at {}:{}: {}", name_of(finding.code), finding.place.file,
                     finding.place.line, message_of(finding));
}

/// How the finding misses the variant's `at` and `says`; empty if it does not.
std::string mismatch(const Variant& variant, const Finding& finding) {
  if (!contains(message_of(finding), variant.says)) {
    return fmt::format("does not say \"{}\": {}", variant.says, summary(finding));
  }
  if (variant.at.empty()) return "";
  const auto file = variant.submission.files.find(finding.place.file);
  const std::vector<std::string> lines =
      lines_of(file == variant.submission.files.end() ? "" : file->second);
  const int line = finding.place.line;
  if (line >= 1 && line <= std::ssize(lines) && contains(lines[line - 1], variant.at)) return "";
  return fmt::format("does not point to \"{}\": {}", variant.at, summary(finding));
}

}  // namespace

bool simulator_ran(const Report& report) {
  return std::ranges::none_of(report.stages, [](const StageReport& each) {
    return each.stage != Stage::timing && each.status == Status::skipped &&
           each.skip != Skip::submission;
  });
}

Claim judge_variant(const Variant& variant, const Report& report) {
  const auto claim = [&](Result result, std::string detail) {
    return Claim{report.exercise + " " + variant.name, result, std::move(detail)};
  };
  const Findings& findings = report.findings;
  for (const Finding& each : findings) {
    if (const auto topic = unfilled_topic(each, report.exercise))
      return claim(Result::broken, fmt::format("`{}` lacks a figure in {}", *topic, summary(each)));
  }
  const bool fails = report.verdict == Verdict::fail;
  if (fails && !variant.finding)
    return claim(Result::broken, "is refused with " + summary(findings[0]));

  const std::optional<Code> wanted = variant.finding ? variant.finding : variant.note;
  const auto found = wanted ? std::ranges::find(findings, *wanted, &Finding::code) : findings.end();
  const bool is_there =
      variant.finding ? fails && found == findings.begin() : found != findings.end();
  if (wanted && !is_there) {
    if (!simulator_ran(report)) {
      return claim(Result::untested, "its finding may need a stage that did not run" +
                                         (fails ? "; it gets " + summary(findings[0]) : ""));
    }
    return claim(Result::broken,
                 fmt::format("must get {}, but {}", name_of(*wanted),
                             fails ? "first gets " + summary(findings[0]) : "does not"));
  }
  if (const std::string miss = wanted ? mismatch(variant, *found) : ""; !miss.empty()) {
    return claim(simulator_ran(report) ? Result::broken : Result::untested, miss);
  }
  if (variant.points && simulator_ran(report) &&
      (report.points < variant.points->first || report.points > variant.points->second)) {
    return claim(Result::broken,
                 fmt::format("must earn {:g} to {:g} points, but earns {:g}", variant.points->first,
                             variant.points->second, report.points));
  }
  if (variant.finding) return claim(Result::holds, std::string(name_of(*variant.finding)));

  for (const StageReport& stage : report.stages) {
    if (stage.status != Status::skipped || stage.skip == Skip::user) continue;
    return claim(simulator_ran(report) ? Result::broken : Result::untested,
                 fmt::format("passes, but {} is skipped: {}", name_in(stage_names, stage.stage),
                             stage.detail));
  }
  if (report.score) return claim(Result::holds, fmt::format("earns {:g} points", report.points));
  return claim(Result::holds,
               wanted ? fmt::format("passes with a note, {}", name_of(*wanted)) : "passes");
}

Report Verifier::check(const Exercise& exercise, const Submission& submission) const {
  return check_submission(builder_, exercise, submission, options_);
}

void Verifier::verify_files(const Exercise& exercise) const {
  constexpr std::size_t wanted = 3;
  std::vector<std::string> problems;
  for (const fs::path& folder : {exercise.folder, exercise.solution_folder}) {
    // Nobody is shown the solution of a variant.
    const bool is_shown = folder == exercise.folder || !exercise.is_variant();
    if (is_shown && !fs::exists(folder / "README.md"))
      problems.push_back(folder.string() + " has no README.md");
  }
  if (exercise.hints.size() < wanted) problems.emplace_back("it has fewer than three hints");
  if (subfolders(exercise.solution_folder / "mistakes").size() < wanted) {
    problems.emplace_back("it has fewer than three mistakes");
  }
  if (subfolders(exercise.solution_folder / "also-right").empty()) {
    problems.emplace_back("it has no variant under also-right");
  }
  const Submission skeleton = read_submission(exercise.folder, exercise);
  const Submission solution = read_solution(exercise);
  for (const char* const name : {prediction_file, report_file}) {
    if (exercise.project && !fs::exists(exercise.folder / name))
      problems.push_back(fmt::format("the skeleton has no {}", name));
  }
  for (const auto& [file, text] : skeleton.files) {
    if (!is_project_file(file) || file == prediction_file || !solution.files.contains(file))
      continue;
    const auto difference = difference_outside_gaps(text, solution.files.at(file));
    if (difference) problems.push_back(file + ": " + *difference);
  }
  listener_({exercise.id + " files", problems.empty() ? Result::holds : Result::broken,
             problems.empty() ? "complete; skeleton and solution agree outside the gaps"
                              : join(problems, "; ")});
}

void Verifier::verify_skeleton(const Exercise& exercise) const {
  const Variant skeleton{.name = "skeleton",
                         .submission = read_submission(exercise.folder, exercise),
                         .finding = exercise.skeleton_finding};
  const Report report = check(exercise, skeleton.submission);
  Claim claim = judge_variant(skeleton, report);
  if (report.status_of(Stage::build) != Status::pass) {
    claim = {claim.subject, Result::broken,
             "does not compile: " + summary(report.findings.front())};
  } else if (report.points > 0) {
    claim = {claim.subject, Result::broken, "earns points untouched"};
  }
  listener_(claim);
}

void Verifier::verify_variant(const Exercise& exercise, const Variant& variant) const {
  const bool needs_margin = !variant.finding && !variant.note;
  CheckOptions options = options_;
  if (needs_margin) options.tolerance_share = 0.8;
  listener_(judge_variant(
      variant, check_submission(builder_, needs_margin ? with_margin(exercise) : exercise,
                                variant.submission, options)));
}

void Verifier::verify_small_groups(const Exercise& exercise) const {
  if (exercise.assumes_groups_of != 0 || !exercise.has(Stage::safety) ||
      !options_.stages.contains(Stage::safety))
    return;
  CheckOptions options = options_;
  options.stages = {Stage::build, Stage::safety};
  options.max_group_size = 64;
  const Variant solution{.name = "solution, with groups of up to 64",
                         .submission = read_solution(exercise)};
  listener_(
      judge_variant(solution, check_submission(builder_, exercise, solution.submission, options)));
}

void Verifier::verify(const Exercise& exercise, std::size_t sample) const {
  verify_files(exercise);
  verify_skeleton(exercise);
  const bool takes_zeros = accepts_zeros(builder_, exercise, options_);
  listener_({exercise.id + " zeros", takes_zeros ? Result::broken : Result::holds,
             takes_zeros ? "an output of zeros passes" : "an output of zeros fails"});
  Variant solution{.name = "solution", .submission = read_solution(exercise)};
  if (exercise.project) solution.points = {exercise.points, exercise.points};
  verify_variant(exercise, solution);
  verify_small_groups(exercise);
  std::vector<Variant> variants;
  for (const std::string kind : {"also-right", "mistakes"}) {
    for (const Variant& variant : read_variants(exercise, kind)) {
      if ((kind == "mistakes") == variant.finding.has_value()) {
        variants.push_back(variant);
      } else {
        listener_({exercise.id + " " + variant.name, Result::broken,
                   "a variant has a `finding` if, and only if, it is under mistakes/"});
      }
    }
  }
  verify_variants(exercise, std::move(variants), sample);
}

void Verifier::verify_variants(const Exercise& exercise, std::vector<Variant> variants,
                               std::size_t sample) const {
  if (sample != 0 && sample < variants.size()) {
    std::ranges::sort(variants, {}, [&](const Variant& each) {
      return digest(fmt::format("{} {} {}", options_.seed, exercise.id, each.name));
    });
    variants.erase(variants.begin() + static_cast<std::ptrdiff_t>(sample), variants.end());
  }
  for (const Variant& variant : variants) verify_variant(exercise, variant);
}

void Verifier::verify_mutant(const Exercise& exercise, const Mutant& mutant) const {
  std::string reason;
  if (const fs::path file = exercise.solution_folder / "survivors.toml"; fs::exists(file)) {
    const TomlTable table = TomlTable::read(file);
    for (const TomlTable& survivor : table.tables("survivor")) {
      const std::string why = trim(survivor.text("why"));
      if (std::ranges::count(survivor.texts("becomes"), mutant.becomes) != 0) reason = why;
    }
    table.finish();
  }
  const Report report = check(exercise, mutant.submission);
  Claim claim{.subject =
                  fmt::format("{} {}:{} ({})", exercise.id, mutant.file, mutant.line, mutant.kind)};
  if (report.verdict == Verdict::fail) {
    claim.detail = fmt::format("caught by {}", name_of(report.findings.front().code));
    if (!reason.empty())
      claim = {claim.subject, Result::broken, "is listed as harmless, but " + claim.detail};
  } else if (!reason.empty()) {
    claim.detail = fmt::format("survives as `{}`: {}", mutant.becomes, reason);
  } else {
    claim.result = simulator_ran(report) ? Result::broken : Result::untested;
    claim.detail =
        fmt::format("survives as `{}`, and survivors.toml does not say why", mutant.becomes);
  }
  listener_(claim);
}

void Verifier::record(const Exercise& exercise) const {
  const auto gain = std::ranges::find_if(exercise.shapes, [&](const Shape& shape) {
    return shape.kind != Shape::Kind::linear &&
           std::ranges::count(shape.on, options_.device.device_class) != 0;
  });
  if (gain == exercise.shapes.end() || !is_about_speed(exercise.skeleton_finding)) return;
  Exercise timed = exercise;
  timed.shapes = {*gain};
  timed.stages = {Stage::build, Stage::timing};
  std::string text =
      fmt::format("# Written by `cltutor verify --record`. Medians of the {} clock.\n",
                  name_in(clock_names, timed.shapes[0].clock));
  const auto measure = [&](const Submission& submission) {
    const Report report = check(timed, submission);
    return report.timing ? report.timing->shapes.front() : ShapeFigures{};
  };
  const ShapeFigures solution = measure(read_solution(exercise));
  const ShapeFigures skeleton =
      gain->races_skeleton() ? solution : measure(read_submission(exercise.folder));
  if (solution.rounds.empty() || skeleton.rounds.empty()) {
    return listener_({exercise.id + " record", Result::broken, "could not be timed"});
  }
  const auto median_of = [](const ShapeFigures& shape, double Round::*time) {
    std::vector<double> seconds;
    seconds.reserve(shape.rounds.size());
    for (const Round& round : shape.rounds) seconds.push_back(round.*time);
    return median(seconds);
  };
  text += fmt::format(
      "skeleton_seconds = {:.3e}\nsolution_seconds = {:.3e}\n",
      median_of(skeleton, gain->races_skeleton() ? &Round::reference_large : &Round::large),
      median_of(solution, &Round::large));
  text += fmt::format("sizes = '{}'\ndevice = '{} (driver {})'\n", solution.large_case,
                      replace_all(options_.device.name, "'", ""), options_.device.driver);
  write_file(exercise.folder / "recorded.toml", text);
  listener_({exercise.id + " record", Result::holds, "wrote recorded.toml"});
}

}  // namespace cltutor
