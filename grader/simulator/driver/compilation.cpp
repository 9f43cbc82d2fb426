#include "simulator/driver/compilation.hpp"

#include <dlfcn.h>
#include <sys/utsname.h>

#include "base/text.hpp"
#include "simulator/features.hpp"
#include "simulator/filter.hpp"

namespace cltutor::simulator {
namespace {

/// Empty if the product may not be kept: what the source includes can change.
fs::path cache_entry(const Job& job, const std::string& packed) {
  const Setup& setup = child_setup();
  if (setup.cache.empty() || contains(job.source, "include")) return {};
  // The code is for this very processor, and a home folder may be shared between machines.
  utsname machine{};
  uname(&machine);
  const auto built = fs::last_write_time(setup.simulator).time_since_epoch().count();
  return fs::path(setup.cache) / digest(fmt::format("{} {} {}", machine.nodename, built, packed));
}

Product unpacked(std::string_view bytes) {
  Product product;
  unpack(product, bytes);
  return product;
}

}  // namespace

Product ask_compiler(Job job) {
  job.lanes = tracer::bridge().lanes;
  job.names_variables = child_setup().lens.has_value();
  for (const Offer& each : offers) {
    if (each.feature && !child_setup().offers(*each.feature)) job.lacks.emplace_back(each.name);
  }
  std::string packed;
  pack(job, packed);
  try {
    const fs::path entry = cache_entry(job, packed);
    if (!entry.empty() && fs::exists(entry)) return unpacked(read_file(entry));
    const Filtered compiler = run_filter({child_setup().simulator}, packed);
    if (compiler.output.empty())
      throw Error("{}",
                  compiler.messages.empty() ? "it was ended from outside" : compiler.messages);
    Product product = unpacked(compiler.output);
    if (product.status == Product::Status::broken_tool) throw Error("{}", product.log);
    if (!entry.empty() && product.status == Product::Status::done)
      write_file(entry, compiler.output);
    return product;
  } catch (const std::exception& error) {
    tracer::give_up("the simulator's compiler failed: " + excerpt(error.what(), 2));
  }
}

LoadedKernel::LoadedKernel(KernelCode compiled)
    : code(std::move(compiled)), file_(file_in_memory(code.library)) {
  if (!code.problem.empty())
    tracer::give_up(
        fmt::format("`{}` has {}, which the simulator cannot run", code.name, code.problem));
  library_ = dlopen(os::path_of(file_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library_ == nullptr)
    tracer::give_up(fmt::format("`{}` did not load: {}", code.name, dlerror()));
  segments = static_cast<const Segment*>(dlsym(library_, segments_symbol));
}

LoadedKernel::~LoadedKernel() {
  dlclose(library_);
}

Executable::Executable(Product product)
    : module(std::move(product.module)), compiled_(std::move(product.kernels)) {
  for (const Variable& each : module.variables) {
    auto& storage = variables.emplace_back();
    if (each.space == AddressSpace::local) continue;
    storage = std::make_shared<tracer::Storage>(tracer::Storage{.bytes = each.bytes});
    storage->data.make_room(each.bytes + 1);
    std::memcpy(storage->data.get(), each.content.data(), each.content.size());
  }
}

LoadedKernel& Executable::load(const std::string& kernel) {
  const std::pair key(kernel, tracer::bridge().lanes);
  if (loaded_.contains(key)) return loaded_.at(key);
  const auto known = std::ranges::find(compiled_, kernel, &KernelCode::name);
  KernelCode code =
      known != compiled_.end() && key.second == compiled_lanes_
          ? std::move(*known)
          : ask_compiler({.task = Job::Task::lower, .inputs = {module.bitcode}, .kernel = kernel})
                .kernels.at(0);
  return loaded_.try_emplace(key, std::move(code)).first->second;
}

const std::vector<SpilledArray>& Executable::spills_of(const std::string& kernel) {
  auto& spills = load(kernel).spills;
  if (!spills)
    spills =
        ask_compiler({.task = Job::Task::find_spills, .inputs = {module.bitcode}, .kernel = kernel})
            .spills;
  return *spills;
}

}  // namespace cltutor::simulator
