#include <cltutor/check.hpp>
#include <png.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "children/checker/current_case.hpp"

namespace cltutor::check {

Colour heat(double level) {
  if (std::isnan(level)) return {level, level, level};
  constexpr std::array<Colour, 5> stops{{{0.08, 0.04, 0.30},
                                         {0.20, 0.33, 0.56},
                                         {0.12, 0.58, 0.55},
                                         {0.40, 0.80, 0.36},
                                         {1, 0.92, 0.2}}};
  const double position = std::clamp(level, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = std::lerp(stops[below][i], stops[below + 1][i], position - below);
  }
  return colour;
}

void Trial::draw(std::size_t width, std::size_t height,
                 const std::function<Colour(std::size_t, std::size_t)>& pixel) const {
  const std::string& file = current_case().given.picture_file;
  if (file.empty() || width == 0 || height == 0) return;
  // A small case is magnified, so that its cells can be seen.
  const std::size_t zoom = std::max<std::size_t>(1, 384 / std::max(width, height));
  std::vector<std::uint8_t> bytes;
  for (std::size_t y = 0; y < height * zoom; ++y) {
    for (std::size_t x = 0; x < width * zoom; ++x) {
      Colour colour = pixel(x / zoom, y / zoom);
      // What the function left undefined stands out in magenta.
      if (std::isnan(colour[0] + colour[1] + colour[2])) colour = {1, 0, 1};
      for (const double level : colour) {
        bytes.push_back(std::lround(255 * std::clamp(level, 0.0, 1.0)));
      }
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.format = PNG_FORMAT_RGB;
  image.width = width * zoom;
  image.height = height * zoom;
  if (png_image_write_to_file(&image, file.c_str(), 0, bytes.data(), 0, nullptr) == 0)
    throw Error("cannot write {}", file);
}

}  // namespace cltutor::check
