#include "workbench/routes.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/variant.hpp"
#include "execute/playground.hpp"
#include "quiz/practice.hpp"
#include "render/html.hpp"
#include "workbench/library.hpp"

namespace cltutor::workbench {
namespace {

constexpr std::size_t recording_bytes = 2'500'000;
constexpr std::size_t most_kept = 16;

constexpr const char* page_policy =
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; object-src "
    "'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
/// An SVG file of the course could have a script in it.
constexpr const char* file_policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

OrderedJson parsed(const std::string& body) {
  constexpr int deepest = 8;
  return OrderedJson::parse(body, [](int depth, OrderedJson::parse_event_t, const OrderedJson&) {
    if (depth > deepest) throw Error("the request is nested too deeply");
    return true;
  });
}

std::vector<Edit> edits_in(const OrderedJson& asked) {
  std::vector<Edit> edits;
  for (const OrderedJson& each : asked.at("files"))
    edits.push_back({each.at("name"), each.at("text"), each.value("base", "")});
  return edits;
}

Experiment experiment_in(const OrderedJson& asked) {
  const auto extent = [&](const char* key, const char* title) {
    try {
      return parse_extent(asked.at(key).get<std::string>());
    } catch (const Error& error) {
      throw Error("{}: {}.", title, error.what());
    }
  };
  Experiment experiment{asked.at("kernel"), asked.at("options"), extent("global", "Global size")};
  if (!trim(asked.at("local").get<std::string>()).empty())
    experiment.local = extent("local", "Group size");
  asked.at("arguments").get_to(experiment.arguments);
  return experiment;
}

}  // namespace

Reply Routes::answer(const Request& request) {
  const std::string path = gate_.inner_path(request.path).value();
  Reply reply;
  try {
    reply = route(request, path);
  } catch (const Interrupted&) {
    // Newer work overtakes old all the time, and a browser logs any status of 400 up as a fault.
    reply = {.status = 204};
  } catch (const OrderedJson::exception& error) {
    reply = {.status = 400, .body = fmt::format("The request cannot be read: {}", error.what())};
  } catch (const std::exception& error) {
    reply = {.status = 422, .body = error.what()};
  }
  reply.headers.insert({{"Content-Security-Policy", path == "/" ? page_policy : file_policy},
                        {"Cache-Control", "no-store"},
                        {"Cross-Origin-Resource-Policy", "same-origin"},
                        {"Referrer-Policy", "same-origin"},
                        {"X-Cltutor", version()},
                        {"X-Content-Type-Options", "nosniff"}});
  return reply;
}

Reply Routes::route(const Request& request, const std::string& path) {
  // The page's links are relative, and need the slash.
  if (path.empty()) return {.status = 302, .headers = {{"Location", gate_.token() + '/'}}};
  if (request.method == "POST" && path.starts_with("/api/")) {
    return {.type = "application/json",
            .body = call(path.substr(5), parsed(request.body))
                        .dump(-1, ' ', false, Json::error_handler_t::replace)};
  }
  const std::vector<std::string> parts = split(path, '/');
  if (parts.size() != 4 || parts[1] != "report") return static_file(setting_, path);
  const auto viewable = checks_.viewable(setting_.course.find(parts[2]),
                                         std::strtoull(parts[3].c_str(), nullptr, 10));
  if (!viewable) throw Error("A newer check has taken this one's place.");
  return {.type = "text/html; charset=utf-8", .body = to_html(viewable->report, setting_.view)};
}

const Exercise& Routes::exercise_in(const Json& asked) const {
  return setting_.course.find(asked.at("exercise"));
}

OrderedJson Routes::call(const std::string& name, const Json& asked) {
  if (name == "hints") return hints(asked);
  if (name == "solution") return solution(asked);
  if (name == "experiment") return experiment(asked);
  if (name == "footage") return footage(asked);
  if (name == "questions") return questions(asked);
  if (name == "mark") return mark(asked);
  if (name == "course") return course_json(setting_);
  if (name == "state") return checks_.state(exercise_in(asked), asked.at("since"));
  if (name == "save") return {{"conflicts", checks_.save(exercise_in(asked), edits_in(asked))}};
  if (name == "keep")
    return {{"backup", Desk(setting_.workspace, exercise_in(asked)).keep(edits_in(asked))}};
  if (name == "reset") return {{"backup", checks_.reset(exercise_in(asked)).value_or("")}};
  if (name != "stop") throw Error("the workbench cannot `{}`", one_line(name));
  asked.contains("exercise") ? checks_.stop(exercise_in(asked)) : worker_.cancel("experiment");
  return Json::object();
}

void Routes::wait_for(const std::string& job, std::function<void()> work) {
  try {
    worker_.start(job, std::move(work)).get();
  } catch (const std::future_error&) {
    throw Interrupted();
  }
}

OrderedJson Routes::hints(const Json& asked) {
  const Exercise& exercise = exercise_in(asked);
  std::size_t shown = setting_.workspace.progress()[exercise.id].hints_shown;
  if (asked.at("one_more")) {
    setting_.workspace.change_progress([&](Progress& progress) {
      std::size_t& own = progress[exercise.id].hints_shown;
      shown = own = std::min(own + 1, exercise.hints.size());
    });
  }
  Json texts = Json::array();
  for (std::size_t i = 0; i < std::min(shown, exercise.hints.size()); ++i)
    texts.push_back(setting_.view.invocation.runnable(trim(exercise.hints[i])));
  return texts;
}

OrderedJson Routes::solution(const Json& asked) {
  const Exercise& exercise = exercise_in(asked);
  const Submission answer = read_solution(exercise);
  const fs::path text = answer.folder / "README.md";
  return {{"path", text.lexically_relative(setting_.course.root())},
          {"text", fs::exists(text) ? read_source(text) : ""},
          {"files", answer.files}};
}

OrderedJson Routes::experiment(const Json& asked) {
  const std::string source = asked.at("source");
  if (source.size() > max_source_bytes) throw Error("the source is larger than the limit of 1 MiB");
  const Experiment wanted = experiment_in(asked);
  std::shared_ptr<const Playground> playground;
  wait_for("experiment", [&] {
    playground = std::make_shared<const Playground>(setting_.builder.kit(), source, wanted);
  });
  const Report& report = playground->inspection.report;
  const Evidence& evidence = playground->inspection.evidence;
  const auto viewable =
      make_viewable(report, evidence, std::bind_front(&Playground::footage, playground));

  Json fields = Json::array();
  for (const ExperimentForm::Field& each : playground->form.fields)
    fields.push_back({{"name", each.name}, {"type", each.type}, {"value", each.value}});
  Json json = results_json(report, setting_.view);
  json.update(
      {{"kernels", playground->form.kernels},
       {"kernel", playground->form.kernel},
       {"fields", fields},
       {"problem", playground->form.problem},
       {"printed", excerpt(playground->printed, 500)},
       {"counts",
        report.traffic && !report.traffic->kernels.empty() ? counts_json(*report.traffic) : Json()},
       {"overview", overview_json(report, evidence, viewable->sights, setting_.view)}});
  const std::scoped_lock lock(mutex_);
  const std::uint64_t number = experiments_.empty() ? 1 : experiments_.rbegin()->first + 1;
  experiments_[number] = viewable;
  experiments_.erase(number - most_kept);
  json["number"] = number;
  return json;
}

OrderedJson Routes::footage(const Json& asked) {
  const std::uint64_t number = asked.at("number");
  std::shared_ptr<const Viewable> viewable;
  if (asked.contains("exercise")) {
    viewable = checks_.viewable(exercise_in(asked), number);
  } else if (const std::scoped_lock lock(mutex_); experiments_.contains(number)) {
    viewable = experiments_.at(number);
  }
  if (!viewable) throw Interrupted();
  const Sight sight =
      asked.contains("sight")
          ? viewable->sights.at(asked["sight"])
          : Sight{.run = asked.at("run"),
                  .moment = {asked.at("launch"), asked.at("group"), asked.at("tick")}};
  const auto warp =
      asked.contains("warp") ? std::optional(asked["warp"].get<std::size_t>()) : std::nullopt;
  Footage footage;
  wait_for("footage", [&] { footage = viewable->footage(sight, recording_bytes, warp); });
  return footage_json(footage);
}

std::vector<quiz::Question> Routes::quiz_of(const Json& asked) {
  const std::string lesson = asked.at("lesson");
  const std::uint64_t seed = asked.at("seed");
  const std::string key = fmt::format("{} {}", lesson, seed);
  if (const std::scoped_lock lock(mutex_); quizzes_.contains(key)) return quizzes_.at(key);
  std::vector<quiz::Question> made;
  wait_for("quiz", [&] {
    made = quiz::make_questions(setting_.builder.kit(), quiz::practice_orders(lesson, seed, 0));
  });
  const std::scoped_lock lock(mutex_);
  if (quizzes_.size() >= most_kept) quizzes_.clear();
  return quizzes_[key] = made;
}

OrderedJson Routes::questions(const Json& asked) {
  Json all = Json::array();
  for (const quiz::Question& each : quiz_of(asked))
    all.push_back({{"title", each.title}, {"text", each.text}});
  return all;
}

OrderedJson Routes::mark(const Json& asked) {
  constexpr auto results =
      std::to_array<std::string_view>({"right", "wrong", "blank", "unreadable"});
  const quiz::Question question = quiz_of(asked).at(asked.at("question"));
  const quiz::Marked marked = quiz::mark(question, asked.at("answer").get<std::string>());
  Json json{{"result", name_in(results, marked.result)}, {"why", marked.why}};
  if (marked.result != quiz::Marked::Result::unreadable)
    json.update({{"key", quiz::key_with_unit(question)}, {"worked", question.worked}});
  return json;
}

void Routes::close() {
  checks_.close();
  worker_.close();
}

}  // namespace cltutor::workbench
