#include <cltutor/check.hpp>

#include <algorithm>

using namespace cltutor::check;

namespace {

long partner_of(const std::string& partner, long i) {
  if (partner == "next") return i + 1;
  if (partner == "previous") return i - 1;
  if (partner == "ahead") return i + 5;
  return partner == "outward" ? i - 2 + i % 2 * 4 : 2 * i + 1;
}

template <typename T>
T element_at(const std::vector<T>& data, long at, const std::string& border) {
  const long n = std::ssize(data);
  while (border == "wrap" && (at < 0 || at >= n)) at += at < 0 ? n : -n;
  if (at >= 0 && at < n) return data[at];
  if (border == "fixed") return 7;
  return at < 0 ? data.front() : data.back();
}

template <typename T>
T mix_of(const std::string& mix, T own, T other) {
  if (mix == "weighted") return 3 * own + other;
  if (mix == "difference") return own - 2 * other;
  if (mix == "shifted") return own ^ (other / 8);
  return own + (mix == "product" ? (own | 1) * other : std::max(own, other));
}

template <typename T>
void mix_all(const Trial& trial, std::vector<T>& data) {
  const std::string partner = trial.choice("partner");
  const std::string border = trial.choice("border");
  const std::string mix = trial.choice("mix");
  const std::vector<T> old = data;
  for (long i = 0; i < std::ssize(old); ++i)
    data[i] = mix_of(mix, old[i], element_at(old, partner_of(partner, i), border));
}

template <typename T>
void shuffle_all(const Trial& trial, std::vector<T>& data, const std::vector<T>& key) {
  const std::string shuffle = trial.choice("shuffle");
  if (shuffle == "reverse") std::ranges::reverse(data);
  if (shuffle == "halves") std::rotate(data.begin(), data.begin() + data.size() / 2, data.end());
  if (shuffle == "roll") std::rotate(data.begin(), data.end() - 1, data.end());
  if (shuffle == "pairs") {
    for (std::size_t i = 1; i < data.size(); i += 2) std::swap(data[i - 1], data[i]);
  }
  if (shuffle == "deal") {
    std::vector<T> dealt;
    for (const std::size_t first : {0, 1}) {
      for (std::size_t i = first; i < data.size(); i += 2) dealt.push_back(data[i]);
    }
    data = dealt;
  }
  const std::string use = trial.choice("key");
  std::ranges::transform(data, key, data.begin(), [&](T each, T its_key) {
    if (use == "add") return each + its_key;
    return use == "xor" ? each ^ its_key : its_key - each;
  });
}

template <typename T>
void check_chain(Trial& trial) {
  std::vector<T> data(trial.size("n"));
  std::vector<T> key(data.size());
  for (T& each : data) each = static_cast<T>(trial.random());
  for (T& each : key) each = static_cast<T>(trial.random());
  const int rounds = static_cast<int>(trial.size("rounds"));
  std::vector<T> expected = data;
  trial.call({in_out("data", data), in("key", key), value("rounds", rounds)});

  const bool mixes_first = trial.choice("order") == "mix-first";
  for (int round = 0; round < rounds; ++round) {
    if (mixes_first) mix_all(trial, expected);
    shuffle_all(trial, expected, key);
    if (!mixes_first) mix_all(trial, expected);
  }
  CHECK_THAT(data, Matches(expected));
}

}  // namespace

TEST_CASE("every round mixes and shuffles") {
  Trial trial;
  if (trial.choice("type") == "uint") {
    check_chain<std::uint32_t>(trial);
  } else {
    check_chain<std::uint64_t>(trial);
  }
}
