#include "classroom/intake/person.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

using Labels = std::set<std::string>;

/// A spreadsheet takes the zeros from the front of a number, and may put ".0" behind it.
std::string plain_id(const std::string& id) {
  const std::vector<std::string> words = folded_words(id);
  const bool is_whole = words.size() == 1 || (words.size() == 2 && !contains(id, "-") &&
                                              words[1].find_first_not_of('0') == std::string::npos);
  if (!is_whole || words[0].find_first_not_of("0123456789") != std::string::npos)
    return lower_case(trim(id));
  return words[0].substr(std::min(words[0].find_first_not_of('0'), words[0].size() - 1));
}

/// "Ana Ruiz", "Ruiz, Ana" and "ruizana" have one of these in common.
Labels spellings_of(const std::string& name) {
  std::vector<std::string> words = folded_words(name);
  Labels spellings;
  for (std::size_t turn = 0; turn < std::min<std::size_t>(words.size(), 8); ++turn) {
    spellings.insert(join(words, ""));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return spellings;
}

bool have_other_ids(const Person& one, const Person& other) {
  return std::ranges::any_of(one.keys, [&](const auto& key) {
    const auto& [issuer, id] = key;
    return (issuer == "school" || platform_named(issuer).has_lasting_ids) &&
           other.keys.contains(issuer) && plain_id(id) != plain_id(other.keys.at(issuer));
  });
}

class Matcher {
 public:
  using Describe = std::function<Labels(const Person&)>;

  Matcher(std::span<const Person> listed, std::span<const Person> found)
      : matches(listed.size()), listed_(listed), found_(found) {}

  /// Pairs those who share a label with each other and with nobody else.
  void pair(const Describe& of_listed, const Describe& of_found, bool shared = false) {
    std::map<std::string, Indices> found_with;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      for (const std::string& label : of_found(found_[i])) found_with[label].insert(i);
    }
    std::vector<Indices> candidates(listed_.size());
    std::vector<std::size_t> suitors(found_.size());
    for (std::size_t row = 0; row < listed_.size(); ++row) {
      for (const std::string& label : of_listed(listed_[row])) {
        candidates[row].insert(found_with[label].begin(), found_with[label].end());
      }
      for (const std::size_t each : candidates[row]) ++suitors[each];
    }
    for (std::size_t row = 0; row < listed_.size(); ++row) {
      if (matches[row] || candidates[row].size() != 1) continue;
      const std::size_t only = *candidates[row].begin();
      if (!shared && (suitors[only] > 1 || taken_.contains(only) ||
                      have_other_ids(listed_[row], found_[only])))
        continue;
      matches[row] = only;
      taken_.insert(only);
    }
  }

  std::vector<std::optional<std::size_t>> matches;

 private:
  using Indices = std::set<std::size_t>;

  std::span<const Person> listed_;
  std::span<const Person> found_;
  Indices taken_;
};

Labels only(const std::string& label) {
  return label.empty() ? Labels{} : Labels{label};
}

void pair_by_ids(Matcher& matcher) {
  const auto issued = [](const Person& person) {
    Labels labels;
    for (const auto& [issuer, id] : person.keys) labels.insert(issuer + ':' + plain_id(id));
    return labels;
  };
  const auto unissued = [&](const Person& person) {
    return only(person.keys.contains("any") ? plain_id(person.keys.at("any")) : "");
  };
  // No other list has the numbers that a platform gives out anew for each assignment.
  const auto any_id = [](const Person& person) {
    Labels labels;
    for (const auto& [issuer, id] : person.keys) {
      if (const Platform& own = platform_named(issuer); own.name.empty() || own.has_lasting_ids)
        labels.insert(plain_id(id));
      if (issuer == "mail") labels.insert(plain_id(id.substr(0, id.find('@'))));
    }
    return labels;
  };
  matcher.pair(issued, issued);
  matcher.pair(any_id, unissued);
  matcher.pair(unissued, any_id);
}

/// Whether two of the words of `name` are in `label`, or its only one.
bool is_made_from(const std::string& label, const std::string& name) {
  const std::vector<std::string> words = folded_words(name);
  const std::string all = folded(label);
  return std::ranges::count_if(words, [&](const auto& word) { return contains(all, word); }) >=
         std::min<std::ptrdiff_t>(2, std::ssize(words));
}

}  // namespace

std::string Person::shown() const {
  return one_line(name.empty() || name == id ? id : fmt::format("{} ({})", id, name));
}

bool Person::answers_to(const std::string& text) const {
  const auto is_it = [&](const auto& key) { return plain_id(key.second) == plain_id(text); };
  return id == text || std::ranges::any_of(keys, is_it) ||
         spellings_of(name).contains(folded(text));
}

std::vector<std::optional<std::size_t>> match_people(std::span<const Person> listed,
                                                     std::span<const Person> found) {
  const auto names = [](const Person& person) { return spellings_of(person.name); };

  Matcher matcher(listed, found);
  // First, since a group's number may equal some student's.
  matcher.pair([&](const Person& each) { return only(folded(each.group)); },
               [&](const Person& each) { return only(folded(each.name)); }, true);
  pair_by_ids(matcher);
  matcher.pair(names, names);
  return matcher.matches;
}

std::vector<std::optional<std::size_t>> match_ids(std::span<const Person> listed,
                                                  std::span<const Person> found) {
  const auto own_id = [](const Person& person) { return only(person.id); };
  Matcher matcher(listed, found);
  matcher.pair(own_id, own_id);
  pair_by_ids(matcher);
  return matcher.matches;
}

std::vector<std::size_t> stand_for_groups(std::span<const Person> listed,
                                          std::span<const Person> found,
                                          std::span<const std::optional<std::size_t>> matches) {
  std::vector<std::size_t> rows;
  const auto is_filed_so = [](const Person& person) {
    return std::ranges::any_of(person.keys, [](const auto& key) {
      return platform_named(key.first).files_group_under_member;
    });
  };
  std::size_t filed = 0;
  bool is_platforms_list = false;
  for (std::size_t row = 0; row < listed.size(); ++row) {
    if (!matches[row] || !is_filed_so(found[*matches[row]])) continue;
    ++filed;
    is_platforms_list |= is_filed_so(listed[row]);
    const std::string& label = found[*matches[row]].name;
    if (!label.empty() && !is_made_from(label, listed[row].name)) rows.push_back(row);
  }
  // Another list than the platform's own may spell a few names differently.
  if (!is_platforms_list && 2 * rows.size() < filed) rows.clear();
  return rows;
}

}  // namespace cltutor
