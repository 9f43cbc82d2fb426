#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "classroom/grades/gradebook.hpp"
#include "render/json.hpp"

/// The stored form of a gradebook, which docs/formats.md describes.
namespace cltutor {

/// Throws if `json` has a later format than this. `name` is for the error.
void refuse_newer(const OrderedJson& json, int format, const std::string& name);

// The readers throw if a key is missing or of another type.
OrderedJson grade_json(const Grade& grade);
Grade grade_from(const OrderedJson& json);
OrderedJson person_json(const Person& person);
Person person_from(const OrderedJson& json);
OrderedJson moment_json(const std::optional<Moment>& moment);
std::optional<Moment> moment_from(const OrderedJson& json);
OrderedJson delivery_json(const Delivery& delivery);
Delivery delivery_from(const OrderedJson& json);

Student student_from(const OrderedJson& json);
Gradebook gradebook_from(const OrderedJson& json);
OrderedJson student_json(const Gradebook& book, const Student& student);
OrderedJson gradebook_json(const Gradebook& book);

/// `name` is for errors. A newer format is refused.
Gradebook parse_gradebook(const std::string& text, const std::string& name);

}  // namespace cltutor
