#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>

using namespace cltutor::check;

namespace {

constexpr std::array<double, 9> binomials{1, 8, 28, 56, 70, 56, 28, 8, 1};

// Blurs along lines of `length` pixels that lie `stride` apart.
std::vector<double> blurred(const std::vector<double>& image, long stride, long length) {
  std::vector<double> result(image.size());
  for (long i = 0; i < std::ssize(image); ++i) {
    const long place = i / stride % length;
    for (long tap = 0; tap < std::ssize(binomials); ++tap) {
      const long other = std::clamp(place + tap - 4, 0L, length - 1);
      result[i] += binomials[tap] / 256 * image[i + (other - place) * stride];
    }
  }
  return result;
}

}  // namespace

TEST_CASE("the photo is grey, sharpened and scaled") {
  Trial trial;
  const auto rows = static_cast<std::uint32_t>(trial.size("rows"));
  const auto cols = static_cast<std::uint32_t>(trial.size("cols"));
  std::vector<std::uint32_t> photo = trial.random_integers<std::uint32_t>(rows * cols, 1 << 24);
  for (std::uint32_t& pixel : photo) pixel = (pixel & 0x7F7F7F) + 0x101010;
  // One white pixel has the peak, so a search that misses a part of the photo shows.
  photo[trial.random() % photo.size()] = 0xFFFFFF;
  std::vector<float> result(photo.size());
  trial.call({in("photo", photo), out("result", result), value("rows", rows), value("cols", cols)});

  std::vector<double> grey;
  grey.reserve(photo.size());
  for (const std::uint32_t pixel : photo) {
    grey.push_back(0.25 * (pixel & 255) + 0.625 * (pixel >> 8 & 255) + 0.125 * (pixel >> 16));
  }
  std::vector<double> sharp = blurred(blurred(grey, 1, cols), cols, rows);
  double peak = 0;
  for (std::size_t i = 0; i < sharp.size(); ++i) {
    sharp[i] = 2 * grey[i] - sharp[i];
    peak = std::max(peak, std::abs(sharp[i]));
  }
  std::vector<float> expected;
  expected.reserve(sharp.size());
  for (const double each : sharp) expected.push_back(static_cast<float>(each / peak));
  // A sum of 81 terms is rounded as often, in the pixel and in the peak, which is 255 or more.
  CHECK_THAT(result, Matches(expected).within(2 * 81 * epsilon).with_columns(cols));
}
