#pragma once

#include "cli/verify/verify.hpp"
#include "course/template.hpp"

namespace cltutor {

struct TemplateSample {
  std::size_t draws = 3;     ///< How many of its variants the seed chooses.
  std::size_t variants = 0;  ///< Of mistakes and right forms, and of neighbours; 0 for all.
  fs::path keep{};           ///< Where each draw is to stay, as a course of its own.
};

/// Verifies each draw as a plain exercise. It also proves that the samples take the answer, that
/// nothing which students get holds it, and that the answers to other variants are no help.
void verify_template(const Builder& builder, const CheckOptions& options, const Template& model,
                     const TemplateSample& sample, const Verifier::Listener& listener);

}  // namespace cltutor
