#include "classroom/grading/term.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/slip_days.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

constexpr int balances_format = 1;

/// It changes only if somebody's slip days do.
std::string digest_of_spendings(const Gradebook& book) {
  std::set<std::string> spenders;
  for (const Student& student : book.students) {
    if (student.slip_days.most == 0) continue;
    spenders.insert(fmt::format("{} {} {}", json_text(person_json(student.person)),
                                student.slip_days.least, student.slip_days.most));
  }
  return digest(join(std::vector(spenders.begin(), spenders.end()), "\n"));
}

/// The first earlier folder whose slip days are no longer what `book` counted on.
std::optional<fs::path> changed_folder(const Gradebook& book, const Store& store) {
  for (const Dependency& each : book.earlier) {
    const Store earlier(store.root() / each.path);
    if (earlier.has_gradebook() && digest_of_spendings(earlier.gradebook()) != each.digest)
      return earlier.root();
  }
  return std::nullopt;
}

struct Term {
  std::vector<Spendings> spendings{};
  std::vector<Dependency> folders{};  ///< With whole paths.

  /// `own` is the folder that is being graded, and `namer` is what names `folder`.
  void add(const fs::path& folder, const fs::path& own, const std::string& namer) {
    // With the last slash gone, two spellings of a folder are equal.
    const Store store(fs::is_directory(folder) ? fs::canonical(folder) : folder);
    std::error_code differs;
    if (fs::equivalent(store.root(), own, differs))
      throw Error("{} has this assignment's own folder among the `earlier` ones", namer);
    if (std::ranges::count(folders, store.root().string(), &Dependency::path) != 0) return;
    if (!store.has_gradebook()) {
      throw Error("{} has {} among the `earlier` folders, but there are no grades in it", namer,
                  store.root().string());
    }
    const Gradebook book = store.gradebook();
    folders.push_back({store.root(), digest_of_spendings(book)});
    spendings.push_back(spendings_in(book));
    if (store.is_unfinished() || changed_folder(book, store))
      spendings.back().unsettled = book.max_slip_days;
    for (const Dependency& each : book.earlier)
      add(store.root() / each.path, own, "the last run into " + store.root().string());
  }
};

Term term_of(const SlipPolicy& policy, const fs::path& own) {
  Term term;
  for (const fs::path& folder : policy.earlier) term.add(folder, own, "[late]");
  return term;
}

std::vector<Spendings> read_balances(const fs::path& file) {
  const OrderedJson json = OrderedJson::parse(read_file(file), nullptr, false);
  refuse_newer(json, balances_format, file);
  std::vector<Spendings> term;
  try {
    for (const OrderedJson& each : json.at("assignments")) {
      Spendings spendings{.title = each.at("title")};
      for (const OrderedJson& student : each.at("students")) {
        spendings.people.push_back(person_from(student));
        spendings.days.push_back({student.at("slip_days"), student.at("slip_days_at_most")});
      }
      term.push_back(std::move(spendings));
    }
  } catch (const OrderedJson::exception&) {
    throw Error("{} is damaged; export the grader again", file.string());
  }
  return term;
}

/// With one score for all, nobody may spend days that they do not have.
Balance lowest_balance(std::span<const Person> sharers, std::span<const Spendings> term) {
  Balance lowest;
  for (const Balance& each : balances_of(sharers, term)) {
    lowest.spent = {std::max(lowest.spent.least, each.spent.least),
                    std::max(lowest.spent.most, each.spent.most)};
    if (!each.doubt.empty()) lowest.doubt = each.doubt;
  }
  return lowest;
}

}  // namespace

void count_earlier_slip_days(Gradebook& book, const LatePolicy& policy, const Store& store) {
  const SlipPolicy& slip = policy.slip;
  if (slip.days == 0) return;
  book.slip_days = slip.days;
  book.max_slip_days = slip.most;
  if (!policy.due && !platform_named(book.platform).marks_lateness)
    book.problems.emplace_back("There is no `due` under [late], so nobody spends a slip day.");

  const Term term =
      slip.balances.empty() ? term_of(slip, store.root()) : Term{read_balances(slip.balances)};
  for (const Dependency& each : term.folders)
    book.earlier.push_back({fs::relative(each.path, store.root()), each.digest});
  const std::vector<Balance> balances =
      slip.sharers.empty()
          ? balances_of(book.people(), term.spendings)
          : std::vector(book.students.size(), lowest_balance(slip.sharers, term.spendings));
  for (std::size_t i = 0; i < balances.size(); ++i) {
    book.students[i].slip_days_before = balances[i].spent;
    book.students[i].slip_doubt = balances[i].doubt;
  }
}

std::string balances_text(const SlipPolicy& policy) {
  OrderedJson assignments = OrderedJson::array();
  for (const Spendings& each : term_of(policy, {}).spendings) {
    if (each.unsettled > 0) {
      throw Error(
          "the grades of {} are out of date, so its slip days are not known; grade it again first",
          each.title);
    }
    OrderedJson students = OrderedJson::array();
    for (std::size_t i = 0; i < each.people.size(); ++i) {
      students.push_back(person_json(each.people[i]));
      students.back().update(
          {{"slip_days", each.days[i].least}, {"slip_days_at_most", each.days[i].most}});
    }
    assignments.push_back({{"title", each.title}, {"students", students}});
  }
  return json_text({{"format", balances_format}, {"assignments", assignments}});
}

void require_up_to_date(const Gradebook& book, const Store& store) {
  const fs::path sheet = (store.root() / book.marks.path).lexically_normal();
  if (fs::is_regular_file(sheet) && digest(read_file(sheet)) != book.marks.digest) {
    throw Error("{} has changed since the grades were made. Run `cltutor grade` into {} again.",
                sheet.string(), store.root().string());
  }
  if (const std::optional<fs::path> folder = changed_folder(book, store)) {
    throw Error(
        "the slip days spent in {} have changed since the grades were made. Run `cltutor grade` "
        "into {} again.",
        folder->string(), store.root().string());
  }
}

}  // namespace cltutor
