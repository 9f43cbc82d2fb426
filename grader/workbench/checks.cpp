#include "workbench/checks.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/progress.hpp"

namespace cltutor::workbench {
namespace {

/// Less than any proxy waits for an answer.
constexpr std::chrono::seconds longest_wait(15);

/// A `Check` with all that has to outlive it.
struct KeptCheck {
  Submission submission;
  CheckOptions options;
  std::optional<Check> check{};
};

std::shared_ptr<const Viewable> viewable_of(const std::shared_ptr<KeptCheck>& kept) {
  const std::shared_ptr<const Check> check(kept, &*kept->check);
  return make_viewable(check->report(), check->evidence(), std::bind_front(&Check::footage, check));
}

void set_status(OrderedJson& check, Stage stage, const char* status) {
  for (OrderedJson& each : check["stages"]) {
    if (each["name"] == name_in(stage_names, stage)) each = stage_json(stage, status, "");
  }
}

/// A finding that is told twice is the same one, and its first words stay until the verdict.
void add_findings(OrderedJson& check, const OrderedJson& more) {
  OrderedJson& all = check["findings"];
  for (const OrderedJson& each : more) {
    const auto is_alike = [&](const OrderedJson& known) { return known["code"] == each["code"]; };
    if (std::none_of(all.begin(), all.end(), is_alike)) all.push_back(each);
  }
}

}  // namespace

void Checks::announce(Watched& watched) {
  watched.revision = ++revision_;
  news_.notify_all();
}

Checks::Watched& Checks::entry_of(const Exercise& exercise) {
  return watched_.try_emplace(exercise.id, Watched{.exercise = &exercise}).first->second;
}

OrderedJson Checks::state(const Exercise& exercise, std::uint64_t since) {
  std::unique_lock lock(mutex_);
  Watched& watched = entry_of(exercise);
  const bool was_watched = watched.until > Clock::now();
  watched.until = Clock::now() + 2 * longest_wait;
  if (!was_watched || since == 0) {
    const bool was_stopped = watched.number != 0 && watched.check["status"] == "stopped";
    if (watched.number == 0 || was_stopped ||
        watched.shown != Desk(setting_.workspace, exercise).files())
      start(watched, Cause::look);
  }
  news_.wait_for(lock, longest_wait, [&] { return is_closed_ || watched.revision != since; });

  OrderedJson files = OrderedJson::array();
  for (const auto& [name, file] : watched.shown)
    files.push_back({{"name", name},
                     {"text", file.text},
                     {"version", file.version},
                     {"problem", file.problem}});
  return {{"revision", watched.revision},
          {"files", files},
          {"check", watched.check},
          {"counts", watched.counts},
          {"earlier_counts", watched.earlier_counts}};
}

void Checks::look_for_saves() {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, watched] : watched_) {
    if (watched.until < Clock::now()) continue;
    DeskFiles now = Desk(setting_.workspace, *watched.exercise).files();
    if (now != watched.shown && now == watched.seen) start(watched, Cause::save);
    watched.seen = std::move(now);
  }
}

std::vector<std::string> Checks::save(const Exercise& exercise, std::span<const Edit> edits) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> conflicts = Desk(setting_.workspace, exercise).save(edits);
  start(entry_of(exercise), Cause::save);
  return conflicts;
}

std::optional<fs::path> Checks::reset(const Exercise& exercise) {
  const std::scoped_lock lock(mutex_);
  std::optional<fs::path> backup = setting_.workspace.reset(exercise);
  start(entry_of(exercise), Cause::look);
  return backup;
}

void Checks::stop(const Exercise& exercise) {
  const std::scoped_lock lock(mutex_);
  cancel(entry_of(exercise));
}

void Checks::cancel(Watched& watched) {
  if (watched.number == 0 || watched.check["status"] != "running") return;
  worker_.cancel("check " + watched.exercise->id);
  watched.check["status"] = "stopped";
  announce(watched);
}

void Checks::start(Watched& watched, Cause cause) {
  const Exercise& exercise = *watched.exercise;
  // Nobody should wait for an exercise that was opened on the way to this one.
  for (auto& [id, other] : watched_) {
    if (&other != &watched && other.is_only_looked_at) cancel(other);
  }
  watched.is_only_looked_at = cause == Cause::look;
  watched.seen = watched.shown = Desk(setting_.workspace, exercise).files();
  watched.viewable.reset();
  watched.number = ++revision_;
  OrderedJson stages = OrderedJson::array();
  for (const Stage each : exercise.stages) stages.push_back(stage_json(each, "running", ""));
  watched.check = {{"number", watched.number},         {"status", "running"},
                   {"step", "waiting for other work"}, {"stages", stages},
                   {"findings", OrderedJson::array()}, {"sources", OrderedJson::object()}};
  announce(watched);
  worker_.start("check " + exercise.id, [this, &exercise, number = watched.number, cause] {
    try {
      run(exercise, number, cause);
    } catch (const std::exception& error) {
      update(exercise, number, [&](Watched& own) {
        own.check["status"] = "broken";
        own.check["problem"] = error.what();
      });
    }
  });
}

void Checks::update(const Exercise& exercise, std::uint64_t number,
                    const std::function<void(Watched&)>& change) {
  const std::scoped_lock lock(mutex_);
  Watched& watched = watched_.at(exercise.id);
  if (watched.number != number || watched.check["status"] != "running") return;
  change(watched);
  announce(watched);
}

void Checks::run(const Exercise& exercise, std::uint64_t number, Cause cause) {
  const auto tell = [this, &exercise, number](const std::function<void(OrderedJson&)>& change) {
    update(exercise, number, [&](Watched& watched) { change(watched.check); });
  };
  const auto as_json = [this, &exercise](const Findings& findings) {
    return findings_json(findings, exercise.id, setting_.view);
  };
  const auto kept = std::make_shared<KeptCheck>();
  kept->submission = Desk(setting_.workspace, exercise).submission();
  kept->options = setting_.check_options();
  tell([&](OrderedJson& check) { check["sources"] = kept->submission.files; });
  kept->options.is_awaited = true;
  kept->options.on_step = [tell](const std::string& step) {
    tell([&](OrderedJson& check) { check["step"] = step; });
  };
  kept->options.on_first_error = [tell, as_json](const Finding& finding) {
    tell([&](OrderedJson& check) { add_findings(check, as_json({finding})); });
  };
  kept->options.on_stage = [tell, as_json](Stage stage, const Findings& findings) {
    tell([&](OrderedJson& check) {
      set_status(check, stage, has_error(findings) ? "fail" : "pass");
      add_findings(check, as_json(findings));
    });
  };

  Check& check = kept->check.emplace(setting_.builder, exercise, kept->submission, kept->options);
  if (check.needs_quiet_device())
    update(exercise, number,
           [&, so_far = viewable_of(kept)](Watched& own) { show(own, so_far, false); });
  check.time();
  update(exercise, number, [&, whole = viewable_of(kept)](Watched& watched) {
    const bool is_begun =
        setting_.workspace.progress()[exercise.id].state != ExerciseProgress::State::open;
    if (cause == Cause::save || is_begun || whole->report.verdict != Verdict::fail)
      note_verdict(setting_.workspace, kept->submission, whole->report);
    show(watched, whole, true);
  });
}

void Checks::show(Watched& watched, const std::shared_ptr<const Viewable>& viewable,
                  bool is_final) const {
  const Report& report = viewable->report;
  watched.viewable = viewable;
  watched.check.update(results_json(report, setting_.view));
  watched.check["overview"] =
      overview_json(report, *viewable->evidence, viewable->sights, setting_.view);
  if (is_final) {
    watched.check["status"] = "done";
  } else {
    watched.check.erase("verdict");
    set_status(watched.check, Stage::timing, "running");
  }
  watched.check["has_counts"] = report.traffic.has_value();
  if (!report.traffic) return;
  if (std::exchange(watched.counted, report.sources) != report.sources)
    watched.earlier_counts = watched.counts;
  watched.counts = counts_json(*report.traffic);
}

std::shared_ptr<const Viewable> Checks::viewable(const Exercise& exercise, std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = watched_.find(exercise.id);
  return found != watched_.end() && found->second.number == number ? found->second.viewable
                                                                   : nullptr;
}

void Checks::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  news_.notify_all();
}

}  // namespace cltutor::workbench
