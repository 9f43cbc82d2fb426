#include "classroom/grading/store.hpp"

#include <set>

#include "base/error.hpp"
#include "base/process.hpp"
#include "classroom/grades/pages.hpp"
#include "classroom/intake/names.hpp"
#include "render/html.hpp"

namespace cltutor {
namespace {

constexpr int result_format = 2;
constexpr int feedback_format = 1;
constexpr const char* lock_name = ".cltutor-grades";
constexpr const char* unfinished_name = "UNFINISHED";
constexpr const char* gradebook_name = "class.json";
constexpr const char* ledger_name = "ledger.json";

/// Spares a regrade from writing a whole class's files again.
void update_file(const fs::path& file, const std::string& content) {
  if (!fs::exists(file) || read_file(file) != content) write_file(file, content);
}

}  // namespace

Descriptor Store::claim() const {
  if (fs::exists(root_) && !fs::is_directory(root_))
    throw Error("{} is a file; --out takes a folder", root_.string());
  for (const char* const name :
       {"graded", "results", "feedback", "slurm", "grades.csv", "class.html", "documents",
        "history.json", gradebook_name, ledger_name}) {
    if (fs::exists(root_ / lock_name) || !fs::exists(root_ / name)) continue;
    throw Error("{} is in the way, and cltutor did not write it. Choose another --out.",
                (root_ / name).string());
  }
  if (fs::create_directories(root_)) fs::permissions(root_, fs::perms::owner_all);
  std::optional<Descriptor> lock = try_lock_file(root_ / lock_name);
  if (!lock) throw Error("another cltutor is grading into {}; wait for it to end", root_.string());
  return std::move(*lock);
}

bool Store::exists() const {
  return fs::exists(root_ / lock_name);
}

Ledger Store::ledger() const {
  const fs::path file = root_ / ledger_name;
  if (fs::exists(file)) return parse_ledger(read_file(file), file);
  if (has_gradebook()) return ledger_from(gradebook());
  for (const fs::path& folder : subfolders(root_ / "results")) {
    for (const fs::path& each : files_below(folder)) {
      if (const auto stored = result(folder.filename(), each.stem())) return {.seed = stored->seed};
    }
  }
  return {};
}

void Store::keep(const Ledger& ledger) const {
  update_file(root_ / ledger_name, json_text(ledger_json(ledger)));
}

void Store::begin() const {
  update_file(root_ / unfinished_name,
              "Grading has begun and not ended. Run the same command again.\n");
}

bool Store::is_unfinished() const {
  return fs::exists(root_ / unfinished_name);
}

void Store::write_feedback(const Gradebook& book) const {
  const fs::path folder = root_ / "feedback";
  fs::create_directories(folder);
  const View view = students_view();
  std::set<fs::path> written;
  for (const Student& student : book.students) {
    throw_if_interrupted();
    OrderedJson json{
        {"format", feedback_format}, {"title", book.title}, {"max_points", book.max_points()}};
    json.update(student_json(book, student));
    std::string articles;
    for (std::size_t i = 0; i < student.grades.size(); ++i) {
      const std::optional<Report> report = students_report(book, student, student.grades[i]);
      if (!report) continue;
      json["grades"][i]["report"] = report_json(*report, view);
      articles += html_article(*report, view);
    }
    const std::string name = safe_file_name(student.person.id);
    update_file(*written.insert(folder / (name + ".json")).first, json_text(json));
    update_file(*written.insert(folder / (name + ".html")).first,
                feedback_page(book, student, articles));
  }
  for (const fs::path& file : files_below(folder)) {
    const bool is_ours =
        file.extension() == ".json" || file.extension() == ".html" || file.extension() == ".tmp";
    if (is_ours && !written.contains(file)) fs::remove(file);
  }
}

void Store::finish(const Gradebook& book) const {
  write_feedback(book);
  update_file(root_ / "class.html", class_page(book));
  update_file(root_ / gradebook_name, json_text(gradebook_json(book)));
  update_file(root_ / "grades.csv", to_csv(book));
  fs::remove(root_ / unfinished_name);
}

bool Store::has_gradebook() const {
  return fs::exists(root_ / gradebook_name);
}

Gradebook Store::gradebook() const {
  if (!has_gradebook()) {
    throw Error("{} has no {}; name a folder that `cltutor grade --out` wrote", root_.string(),
                gradebook_name);
  }
  return parse_gradebook(read_file(root_ / gradebook_name), root_ / gradebook_name);
}

fs::path Store::sources(const std::string& hand_in, const std::string& exercise) const {
  return root_ / "graded" / hand_in / exercise;
}

void Store::stage(const std::string& hand_in, const std::string& exercise,
                  const Submission& submission) const {
  const fs::path folder = sources(hand_in, exercise);
  for (const auto& [name, text] : submission.files) update_file(folder / name, text);
  for (const fs::path& file : files_below(folder)) {
    if (!submission.files.contains(file.filename())) fs::remove(file);
  }
}

fs::path Store::result_file(const Job& job) const {
  return root_ / "results" / job.hand_in / (job.exercise + ".json");
}

std::optional<Result> Store::result(const std::string& hand_in, const std::string& exercise) const {
  const fs::path file = result_file({hand_in, exercise, ""});
  if (!fs::exists(file)) return std::nullopt;
  const OrderedJson json = OrderedJson::parse(read_file(file), nullptr, false);
  refuse_newer(json, result_format, file);
  std::optional<Result> stored = parse_result(json);
  // In format 1, a report did not hold its sources.
  if (stored && stored->report.sources.empty() &&
      fs::exists(sources(hand_in, exercise) / kernel_file) &&
      fs::exists(sources(hand_in, exercise) / host_file)) {
    stored->report.sources = read_submission(sources(hand_in, exercise)).files;
  }
  return stored;
}

std::optional<Result> Store::result(const Job& job) const {
  std::optional<Result> stored = result(job.hand_in, job.exercise);
  return stored && stored->key == job.key ? stored : std::nullopt;
}

std::optional<Report> Store::students_report(const Gradebook& book, const Student& student,
                                             const Grade& grade) const {
  std::optional<Result> stored =
      grade.has_report() ? result(student.hand_in, grade.exercise) : std::nullopt;
  if (!stored) return std::nullopt;
  if (!book.releases_hidden) stored->report.withhold_hidden_cases();
  return std::move(stored->report);
}

void Store::keep(const Job& job, const OrderedJson& result) const {
  OrderedJson json{{"format", result_format}, {"key", job.key}};
  json.update(result);
  write_file(result_file(job), json_text(json));
}

void Store::forget(const Job& job) const {
  fs::remove(result_file(job));
}

}  // namespace cltutor
