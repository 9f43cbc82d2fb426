#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace cltutor::check;

namespace {

/// For each digest, the place of its record in this batch.
std::vector<std::size_t> places_in(std::size_t batch, std::size_t width, const std::string& rule) {
  std::vector<std::size_t> places(width);
  std::iota(places.begin(), places.end(), 0);
  const bool is_odd = batch % 2 == 1;
  if (rule == "backwards" || (rule == "snake" && is_odd)) std::ranges::reverse(places);
  if (rule == "skewed")
    std::rotate(places.begin(), places.begin() + 8 * batch % width, places.end());
  if (rule == "staggered" && is_odd)
    std::rotate(places.begin(), places.begin() + width / 2, places.end());
  return places;
}

/// For each field of a digest, the field that it is made from.
std::vector<std::size_t> sources_of(std::size_t fields, const std::string& rule) {
  std::vector<std::size_t> sources(fields);
  std::iota(sources.begin(), sources.end(), 0);
  if (rule == "reversed") std::ranges::reverse(sources);
  if (rule == "rolled") std::rotate(sources.begin(), sources.begin() + 8 % fields, sources.end());
  if (rule == "pairs") {
    for (std::size_t i = 1; i < fields; i += 2) std::swap(sources[i - 1], sources[i]);
  }
  return sources;
}

double term_of(const std::string& term, double value, std::size_t batch, std::size_t batches) {
  if (term == "size") return std::abs(value);
  if (term == "square") return value * value;
  if (term == "rising") return value * static_cast<double>(batch + 1);
  if (term == "falling") return value * static_cast<double>(batches - batch);
  return term == "signs" && batch % 2 == 1 ? -value : value;
}

double combined(const std::string& how, std::vector<double> terms) {
  if (how == "path" || how == "rise") {
    std::adjacent_difference(terms.begin(), terms.end(), terms.begin());
    terms.front() = 0;
  }
  if (how == "path") {
    for (double& each : terms) each = std::abs(each);
  }
  if (how == "sum" || how == "path") return std::reduce(terms.begin(), terms.end());
  const auto [smallest, largest] = std::ranges::minmax(terms);
  if (how == "smallest") return smallest;
  return how == "spread" ? largest - smallest : largest;
}

template <typename T>
void check_digests(Trial& trial, const std::vector<T>& table, double tolerance) {
  const std::size_t batches = trial.size("batches");
  const std::size_t width = trial.size("width");
  const std::size_t fields = trial.size("fields");
  std::vector<T> result(width * fields);
  trial.call({in("table", table), out("out", result), value("batches", batches),
              value("width", width), value("fields", fields)});

  const bool by_record = trial.choice("layout") == "by-record";
  const auto index = [&](std::size_t record, std::size_t field, std::size_t records) {
    return by_record ? record * fields + field : field * records + record;
  };
  const std::string term = trial.choice("term");
  const std::string how = trial.choice("operator");
  const std::vector<std::size_t> sources = sources_of(fields, trial.choice("source"));
  std::vector<std::vector<std::size_t>> places;
  for (std::size_t batch = 0; batch < batches; ++batch)
    places.push_back(places_in(batch, width, trial.choice("place")));

  std::vector<T> expected(result.size());
  std::vector<double> terms(batches);
  for (std::size_t digest = 0; digest < width; ++digest) {
    for (std::size_t field = 0; field < fields; ++field) {
      for (std::size_t batch = 0; batch < batches; ++batch) {
        const std::size_t record = batch * width + places[batch][digest];
        const T taken = table[index(record, sources[field], batches * width)];
        terms[batch] = term_of(term, taken, batch, batches);
      }
      expected[index(digest, field, width)] = static_cast<T>(combined(how, terms));
    }
  }
  CHECK_THAT(result, Matches(expected).within(tolerance).with_columns(by_record ? fields : width));
}

}  // namespace

TEST_CASE("each digest combines one record of every batch") {
  Trial trial;
  const std::size_t count = trial.size("batches") * trial.size("width") * trial.size("fields");
  if (trial.choice("type") == "float") {
    // Each step adds less than 2 * batches, and goes through at most batches + 2 roundings of half
    // an epsilon.
    const auto batches = static_cast<double>(trial.size("batches"));
    check_digests(trial, trial.random_floats(count), (batches + 2) * epsilon * batches * batches);
  } else {
    std::vector<int> table = trial.random_integers<int>(count, 2001);
    for (int& each : table) each -= 1000;
    check_digests(trial, table, 0);
  }
}
