#include <cltutor/check.hpp>

#include <algorithm>
#include <utility>

using namespace cltutor::check;

namespace {

using Array = std::vector<std::uint32_t>;

std::size_t partner_of(const std::string& partner, std::size_t i, std::size_t n) {
  if (partner == "opposite") return n - 1 - i;
  if (partner == "half-turn") return (i + n / 2) % n;
  if (partner == "doubled") return (i + i) % n;
  return partner == "tripled" ? (3 * i + 1) % n : i / 2;
}

/// The steps of one round.
class Round {
 public:
  Round(const Trial& trial, std::uint32_t key) : trial_(trial), key_(key) {}

  [[nodiscard]] std::pair<Array, Array> after(const Array& a, const Array& b) const {
    const std::string graph = trial_.choice("graph");
    if (graph == "line") return {join(blend(gather(a, b)), a), blend(gather(a, b))};
    if (graph == "line-back") return {gather(join(a, blend(b)), a), join(a, blend(b))};
    if (graph == "fork") return {gather(blend(a), b), join(blend(a), b)};
    if (graph == "fork-late") return {gather(join(a, b), a), blend(join(a, b))};
    if (graph == "merge") return {join(blend(a), gather(b, a)), gather(b, a)};
    return {join(gather(b, a), b), blend(a)};
  }

 private:
  [[nodiscard]] Array gather(const Array& p, Array q) const {
    const std::string partner = trial_.choice("partner");
    const std::string how = trial_.choice("gather");
    for (std::size_t i = 0; i < q.size(); ++i) {
      const std::uint32_t far = p[partner_of(partner, i, q.size())];
      q[i] = how == "sum" ? far + q[i] : how == "difference" ? far - q[i] : far ^ q[i];
    }
    return q;
  }

  [[nodiscard]] Array blend(Array p) const {
    const std::string border = trial_.choice("border");
    Array padded{border == "ring" ? p.back() : border == "zero" ? 0 : p.front()};
    padded.insert(padded.end(), p.begin(), p.end());
    padded.push_back(border == "ring" ? p.front() : border == "zero" ? 0 : p.back());
    const std::string how = trial_.choice("blend");
    for (std::size_t i = 0; i < p.size(); ++i) {
      const std::uint32_t left = padded[i];
      const std::uint32_t right = padded[i + 2];
      p[i] = how == "weighted" ? left + 3 * p[i] + 5 * right
             : how == "slope"  ? p[i] + 7 * right - 7 * left
             : how == "bits"   ? left ^ (p[i] | right)
                               : p[i] + std::max(left, right);
    }
    return p;
  }

  [[nodiscard]] Array join(Array p, const Array& q) const {
    const std::string how = trial_.choice("join");
    std::ranges::transform(p, q, p.begin(), [&](std::uint32_t x, std::uint32_t y) {
      if (how == "masked") return (x ^ key_) + 3 * y;
      if (how == "shifted") return x + y / 8 + key_;
      return how == "scaled" ? x * (key_ | 1) - y : x + std::min(y, key_);
    });
    return p;
  }

  const Trial& trial_;
  std::uint32_t key_;
};

}  // namespace

TEST_CASE("both arrays have gone through every round") {
  Trial trial;
  const auto random_array = [&](const std::string& size) {
    return trial.random_integers<std::uint32_t>(trial.size(size), 1ULL << 32);
  };
  Array first = random_array("n");
  Array second = random_array("n");
  const Array keys = random_array("rounds");
  std::pair expected(first, second);
  trial.call({in_out("first", first), in_out("second", second), in("keys", keys)});

  for (const std::uint32_t key : keys)
    expected = Round(trial, key).after(expected.first, expected.second);
  CHECK_THAT(first, Matches(expected.first));
  CHECK_THAT(second, Matches(expected.second));
}
