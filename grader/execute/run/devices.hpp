#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/messages/call.hpp"
#include "base/supervised.hpp"
#include "execute/build/kit.hpp"
#include "execute/run/sandbox.hpp"

namespace cltutor {

struct Listing {
  std::vector<Device> devices;
  /// While this lives, a GPU's driver stays awake, so other processes start sooner.
  std::unique_ptr<Supervised> lister;
};

/// Asks a child, so that no OpenCL driver is ever loaded into the grader.
Listing list_devices(const Kit& kit, const Sandbox* sandbox = nullptr);

/// `selector` is `cpu`, `gpu`, an index or part of a name. Empty means a GPU where there is one.
Device choose_device(std::span<const Device> devices, const std::string& selector);

/// What to do when there is no device at all.
std::string no_device_advice();

}  // namespace cltutor
