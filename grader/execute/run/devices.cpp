#include "execute/run/devices.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/run/runner.hpp"

namespace cltutor {
namespace {

bool matches(const Device& device, const std::string& selector) {
  if (selector == "cpu") return device.device_class == DeviceClass::cpu;
  if (selector == "gpu") return device.device_class != DeviceClass::cpu;
  if (selector.size() == 1 && std::isdigit(static_cast<unsigned char>(selector[0])) != 0) {
    return selector == std::to_string(device.index);
  }
  return contains(lower_case(device.name + '\n' + device.platform), selector);
}

}  // namespace

Listing list_devices(const Kit& kit, const Sandbox* sandbox) {
  Command command{.words = {kit.probe_program(), "devices"}, .environment = tracer_environment({})};
  const Cache::Lease cache = driver_cache_for(kit, "", sandbox);
  command.environment["POCL_CACHE_DIR"] = cache.folder;
  auto lister = std::make_unique<Supervised>(confined(command, sandbox), Limits{.seconds = 60});
  Outcome outcome;
  if (!collect_trace(*lister, outcome)) {
    throw Error("an OpenCL driver failed while listing its devices. Run `clinfo` to see which.\n{}",
                excerpt(lister->output(), 10));
  }
  std::vector<Device> devices = events_of<Device>(outcome.trace);
  // That simulator may be registered as a driver, but it is no device to time anything on.
  std::erase_if(devices, [](const Device& device) { return device.platform == "Oclgrind"; });
  return {std::move(devices), std::move(lister)};
}

std::string no_device_advice() {
  return "no OpenCL platform was found. Install a driver; `sudo apt install pocl-opencl-icd` gives "
         "one for any CPU. If you have one, its .icd file belongs in /etc/OpenCL/vendors, or in "
         "the folder that OCL_ICD_VENDORS names.";
}

Device choose_device(std::span<const Device> devices, const std::string& selector) {
  if (devices.empty()) throw Error("{}", no_device_advice());
  const std::string wanted = lower_case(trim(selector));
  const Device* best = nullptr;
  std::vector<std::string> names;
  for (const Device& device : devices) {
    if (wanted == std::to_string(device.index)) return device;
    names.push_back(fmt::format("{} ({})", device.index, device.name));
    if (!matches(device, wanted)) continue;
    if (best == nullptr || device.device_class > best->device_class) best = &device;
  }
  if (best == nullptr) {
    throw Error("no device matches `{}`. Choose from {}, or leave --device out.", selector,
                join(names, ", "));
  }
  return *best;
}

}  // namespace cltutor
