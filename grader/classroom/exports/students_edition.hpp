#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "classroom/intake/archive.hpp"
#include "course/edition.hpp"
#include "execute/build/kit.hpp"

namespace cltutor {

using Bundle = std::map<std::string, Packed>;

Packed packed(const fs::path& file);

/// The text of an exercise.toml with only its first hints, and all else as it was.
std::string with_first_hints(const fs::path& file, std::size_t count);

Edition edition_of(const Kit& kit, const Course& course, std::span<const Exercise> exercises);

/// The edition's files. With `hints`, each exercise has only its first so many.
Bundle students_edition(const Edition& edition, std::optional<std::size_t> hints);

}  // namespace cltutor
