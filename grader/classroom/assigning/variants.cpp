#include "classroom/assigning/variants.hpp"

#include <atomic>
#include <future>
#include <set>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "execute/samples.hpp"
#include "verdict/technique.hpp"

namespace cltutor {
namespace {

/// The students who share a variant.
struct Lot {
  std::vector<Assignee*> members{};
  std::optional<Draw> draw{};
  bool is_kept = false;  ///< It may have been handed out.
  std::size_t tries = 0;
  std::string asked{};  ///< The digest of its samples, once they are written.
};

class Dealer {
 public:
  Dealer(const Builder& builder, const Template& model, TaskSet& set)
      : builder_(builder), model_(model), set_(set) {
    for (Assignee& student : set.students) {
      Lot& lot = lots_[student.lot()];
      lot.members.push_back(&student);
      const auto earlier = student.draws.find(model.id());
      if (earlier == student.draws.end()) continue;
      if (!model.has(earlier->second)) {
        throw Error(
            "{} has the variant with {}, and {} now has other choices, or lacks one of those "
            "options. Keep them as they were, or name a new folder.",
            student.person.shown(), describe(earlier->second), model.folder().string());
      }
      taken_.insert(lot.draw.emplace(earlier->second));
      lot.is_kept = true;
    }
  }

  void deal() {
    do {
      draw_open_lots();
      write_open_lots();
    } while (reopen_twins());
    for (const auto& [name, lot] : lots_) {
      for (Assignee* const member : lot.members) member->draws[model_.id()] = *lot.draw;
    }
  }

 private:
  /// In the order of their names, so that the roster's order does not matter.
  void draw_open_lots() {
    const auto key = key_of(set_.secret);
    for (auto& [name, lot] : lots_) {
      while (!lot.draw) {
        if (static_cast<double>(taken_.size()) >= model_.variants()) {
          throw Error(
              "{} has {}, and not enough of them differ to give each of {} another. Add choices or "
              "options to its template.toml.",
              model_.id(), counted(std::llround(model_.variants()), "variant"), lots_.size());
        }
        const Draw draw = model_.draw(key, fmt::format("{} {}", lot.tries++, name));
        if (taken_.insert(draw).second) lot.draw = draw;
      }
    }
  }

  void write_open_lots() {
    std::vector<Lot*> open;
    for (auto& [name, lot] : lots_) {
      if (lot.asked.empty()) open.push_back(&lot);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      std::optional<SampleRecorder> recorder;
      for (std::size_t i = next++; i < open.size(); i = next++) {
        throw_if_interrupted();
        for (const Assignee* const member : open[i]->members)
          open[i]->asked = write(*open[i]->draw, member->folder, recorder);
      }
    };
    std::vector<std::future<void>> running(os::usable_cores());
    for (std::future<void>& each : running) each = std::async(std::launch::async, work);
    for (std::future<void>& each : running) each.get();
  }

  std::string write(const Draw& draw, const std::string& folder,
                    std::optional<SampleRecorder>& recorder) const {
    const Exercise exercise = model_.write_exercise(draw, set_.tasks_of(folder));
    require_known_budgets(exercise);
    for (const auto& [name, text] : model_.answer(draw))
      write_draft(set_.root / "private/answers" / folder / model_.id() / name, text);
    if (!recorder) recorder.emplace(builder_, exercise, model_);
    const fs::path course = set_.root / "students" / folder;
    fs::remove_all(course / "exercises" / model_.lesson() / model_.id());
    return recorder->hand_out(exercise, course);
  }

  /// Two sets of options may come to the same outputs. Returns whether any lot must draw again.
  bool reopen_twins() {
    std::set<std::string> asked;
    for (const auto& [name, lot] : lots_) {
      if (lot.is_kept) asked.insert(lot.asked);
    }
    bool is_open = false;
    for (auto& [name, lot] : lots_) {
      if (lot.is_kept || asked.insert(lot.asked).second) continue;
      lot.draw.reset();
      lot.asked.clear();
      is_open = true;
    }
    return is_open;
  }

  const Builder& builder_;
  const Template& model_;
  TaskSet& set_;
  std::map<std::string, Lot> lots_;
  std::set<Draw> taken_;
};

}  // namespace

std::array<std::uint64_t, 2> key_of(const std::string& secret) {
  return {keyed_hash({0, 0}, secret), keyed_hash({0, 1}, secret)};
}

void make_variants(const Builder& builder, const Template& model, TaskSet& set) {
  Dealer(builder, model, set).deal();
}

}  // namespace cltutor
