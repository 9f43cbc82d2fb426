#pragma once

/// @file
/// For an exercise's `check.cpp`: one Catch2 test that makes inputs, has the student's function
/// called in another process, and compares. The grader runs it once for every case.

#include <cltutor/catch.hpp>
#include <cltutor/conduct.hpp>
#include <cltutor/stand_in.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace cltutor::check {

/// Twice the largest relative error of one float operation. Tolerances are multiples of it.
constexpr double epsilon = std::numeric_limits<float>::epsilon();

enum class Element { character, u8, i32, u32, u64, f32, f64 };

template <typename T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, char>) return Element::character;
  if constexpr (std::is_same_v<T, std::uint8_t>) return Element::u8;
  if constexpr (std::is_same_v<T, std::int32_t>) return Element::i32;
  if constexpr (std::is_same_v<T, std::uint32_t>) return Element::u32;
  if constexpr (std::is_same_v<T, std::uint64_t>) return Element::u64;
  if constexpr (std::is_same_v<T, float>) return Element::f32;
  if constexpr (std::is_same_v<T, double>) return Element::f64;
}

/// An argument for `Trial::call`. The name is the one that the student's function uses.
struct Passed {
  std::string name;
  Element element = Element::f32;
  std::span<const std::byte> sent{};
  std::span<std::byte> received{};
  bool is_value = false;
};

template <typename T>
Passed value(std::string name, const T& value) {
  return {std::move(name), element_of<T>(), std::as_bytes(std::span(&value, 1)), {}, true};
}
template <typename T>
Passed in(std::string name, const std::vector<T>& array) {
  return {std::move(name), element_of<T>(), std::as_bytes(std::span(array))};
}
/// The function finds poison here, so an element that it leaves alone is never right.
template <typename T>
Passed out(std::string name, std::vector<T>& array) {
  return {std::move(name), element_of<T>(), {}, std::as_writable_bytes(std::span(array))};
}
template <typename T>
Passed in_out(std::string name, std::vector<T>& array) {
  Passed passed = out(std::move(name), array);
  passed.sent = passed.received;
  return passed;
}

/// Red, green and blue, each from 0 to 1.
using Colour = std::array<double, 3>;

/// A scale from dark blue at 0 over green to yellow at 1.
Colour heat(double level);

/// The case that is being checked. Its random numbers depend only on the seed and the sizes.
class Trial {
 public:
  enum class Stage { safety, results, traffic, timing };

  Trial();

  [[nodiscard]] Stage stage() const;

  /// One of the `sizes` in `exercise.toml`.
  [[nodiscard]] std::size_t size(const std::string& name) const;

  /// In a template: the option that this variant has for one of the `[choices]`.
  [[nodiscard]] std::string choice(const std::string& name) const;
  /// The same, where the options are whole numbers.
  [[nodiscard]] int number(const std::string& name) const;

  std::uint64_t random();
  /// Evenly spread over [-1, 1).
  std::vector<float> random_floats(std::size_t count);
  /// Evenly spread over [0, `bound`).
  template <typename T>
  std::vector<T> random_integers(std::size_t count, std::uint64_t bound) {
    if constexpr (std::is_same_v<T, std::uint32_t>) {
      return random_words(count, bound);
    } else {
      const std::vector<std::uint32_t> words = random_words(count, bound);
      return std::vector<T>(words.begin(), words.end());
    }
  }

  /// Calls the student's function, and fills the outputs with what it left there.
  void call(std::span<const Passed> arguments);
  void call(std::initializer_list<Passed> arguments) { call(std::span(arguments)); }

  /// In the calls that follow, these are all the devices there are. `Lab::device` is the first,
  /// and `Lab::context` holds all that share its platform.
  void present(std::vector<StandIn> devices);

  /// What the last call did. Only the simulator can tell, in `safety` and `traffic`.
  [[nodiscard]] std::optional<Conduct> conduct() const;

  /// An error with a code from docs/findings. In `message`, "{here}" stands for the line.
  /// Codes of technique count in the stage `traffic`, and all others in `safety`.
  void refuse(const std::string& code, Line line, const std::string& message) const;

  /// The result as a picture. `pixel` is called only if somebody is going to look.
  void draw(std::size_t width, std::size_t height,
            const std::function<Colour(std::size_t x, std::size_t y)>& pixel) const;

 private:
  std::vector<std::uint32_t> random_words(std::size_t count, std::uint64_t bound);

  std::uint64_t state_ = 0;
  std::vector<StandIn> stand_ins_;
};

/// An output set beside the right answer.
struct Comparison {
  Element element = Element::f32;
  std::span<const std::byte> actual{};
  std::span<const std::byte> expected{};
  double tolerance = 0;
  std::size_t columns = 0;
  std::span<const double> tolerances{};  ///< Added to `tolerance`, element by element.
};

/// Returns whether they agree. If not, the grader is told where and how they differ.
bool agrees(const Comparison& comparison);

/// Makes the calls of the case's sample. Returns whether the outputs agree with it.
bool replay_sample();

/// A Catch2 matcher for an array that the student's function filled.
template <typename T>
class Matches : public Matcher<std::vector<T>> {
 public:
  explicit Matches(const std::vector<T>& expected)
      : comparison_{.element = element_of<T>(), .expected = std::as_bytes(std::span(expected))} {}

  /// The largest absolute error that rounding can explain.
  Matches& within(double tolerance) {
    comparison_.tolerance = tolerance;
    return *this;
  }
  /// The same, for each element on its own. The vector must outlive the assertion.
  Matches& within(const std::vector<double>& tolerances) {
    comparison_.tolerances = tolerances;
    return *this;
  }
  /// The array is a row-major matrix; wrong elements are then given by row and column.
  Matches& with_columns(std::size_t columns) {
    comparison_.columns = columns;
    return *this;
  }

  bool match(const std::vector<T>& actual) const override {
    Comparison comparison = comparison_;
    comparison.actual = std::as_bytes(std::span(actual));
    return agrees(comparison);
  }
  std::string describe() const override { return "matches the reference"; }

 private:
  Comparison comparison_;
};

template <typename T>
struct Summary {
  static std::string convert(const std::vector<T>& array) {
    return "an array of " + std::to_string(array.size());
  }
};

}  // namespace cltutor::check

// Catch2 would print every element of an array that does not match.
template <>
struct Catch::StringMaker<std::vector<float>> : cltutor::check::Summary<float> {};
template <>
struct Catch::StringMaker<std::vector<std::uint32_t>> : cltutor::check::Summary<std::uint32_t> {};
template <>
struct Catch::StringMaker<std::vector<std::int32_t>> : cltutor::check::Summary<std::int32_t> {};
template <>
struct Catch::StringMaker<std::vector<double>> : cltutor::check::Summary<double> {};
template <>
struct Catch::StringMaker<std::vector<std::uint8_t>> : cltutor::check::Summary<std::uint8_t> {};
template <>
struct Catch::StringMaker<std::vector<std::uint64_t>> : cltutor::check::Summary<std::uint64_t> {};
