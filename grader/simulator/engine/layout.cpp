// Which arrays a launch has, and where they lie.
#include "simulator/engine/image.hpp"
#include "simulator/engine/memory.hpp"

namespace cltutor::simulator {

Memory::Memory(Scene& scene, const Dispatch& dispatch, Races& races, Traffic* traffic,
               Recorder* recorder)
    : scene_(scene),
      dispatch_(dispatch),
      races_(races),
      traffic_(traffic),
      recorder_(recorder),
      lanes_(bridge().lanes) {
  const auto add_variable = [&](const Variable& variable, Storage* storage) {
    add_array({variable.name, variable.element, variable.space, 0, variable.bytes, storage},
              scene.code.uses[arrays_.size()]);
  };
  for (const Variable& variable : dispatch.module.variables) {
    Storage* storage = dispatch.variables[arrays_.size()].get();
    if (std::ranges::count(dispatch.signature.locals, arrays_.size()) != 0)
      storage = &new_local(variable.bytes);
    storage != nullptr ? add_variable(variable, storage) : void(arrays_.emplace_back());
  }
  for (std::size_t i = 0; i < dispatch.arguments.size(); ++i)
    add_parameter(dispatch.signature.parameters[i], dispatch.arguments[i]);
  first_private_ = arrays_.size();
  for (const Variable& variable : scene.code.privates) add_variable(variable, nullptr);

  first_svm_ = arrays_.size();
  for (const auto& [address, storage] : bridge().svm) {
    Array array{.base = reinterpret_cast<Pointer>(address),
                .bytes = storage->bytes,
                .storage = storage.get(),
                .is_readable = (storage->flags & CL_MEM_WRITE_ONLY) == 0,
                .is_writable = (storage->flags & CL_MEM_READ_ONLY) == 0};
    Use use = scene.code.unknown_use;
    for (std::size_t i = dispatch.arguments.size(); i-- > 0;) {
      const auto& given = scene.running.arguments[i];
      if (!given || given->storage != storage) continue;
      array.name = dispatch.signature.parameters[i].name;
      array.element = dispatch.signature.parameters[i].element;
      use.add(scene.code.uses[dispatch.module.variables.size() + i]);
    }
    add_array(array, use);
  }
  scene.arrays = arrays_;
  for (const auto& [storage, use] : storages_) {
    prepare(*storage, use, std::ranges::any_of(locals_, [&, own = storage](const Storage& each) {
      return &each == own;
    }));
  }
}

Storage& Memory::new_local(std::size_t bytes) {
  Storage& storage = locals_.emplace_back(Storage{.bytes = bytes});
  storage.data.make_room(bytes);
  return storage;
}

void Memory::add_array(Array array, const Use& use) {
  if (array.base == 0) array.base = pointer_to(arrays_.size(), array.space);
  if (array.storage != nullptr) {
    Use& all = storages_[array.storage];
    all.add(use);
    all.add(scene_.code.unknown_use);
    if (array.image != nullptr) all.add({.grain = array.image->grain()});
  } else {
    constexpr std::size_t alignment = 128;
    array.offset = private_bytes_;
    private_bytes_ += (array.bytes * lanes_ + alignment - 1) / alignment * alignment;
  }
  arrays_.push_back(std::move(array));
}

void Memory::add_parameter(const Parameter& parameter, const Argument& argument) {
  Array array{parameter.name, parameter.element, parameter.space};
  if (parameter.kind == Parameter::Kind::aggregate) {
    array.bytes = parameter.bytes;
  } else if (parameter.space == AddressSpace::local) {
    array.bytes = argument.local_bytes;
    array.storage = &new_local(array.bytes);
  } else if (argument.storage) {
    array.bytes = argument.size;
    array.storage = argument.storage.get();
    array.offset = argument.offset;
    array.is_readable = argument.is_readable;
    array.is_writable = argument.is_writable;
    array.image = argument.image.get();
    if (array.image != nullptr) array.element.bytes = array.image->pixel_bytes;
  }
  add_array(array, scene_.code.uses[arrays_.size()]);
}

void Memory::prepare(Storage& storage, const Use& use, bool is_local) const {
  if (!storage.shadow) storage.shadow = std::make_shared<Shadow>();
  Shadow& shadow = *storage.shadow;
  shadow.checks_races = use.is_written && scene_.running.is_chosen;
  shadow.grain_shift = std::countr_zero(use.grain);
  History& history = shadow.history;
  history.is_local = is_local;
  history.use = use;
  const std::size_t cells = shadow.checks_races ? (storage.bytes >> shadow.grain_shift) + 1 : 0;
  history.reads.make_room(cells);
  history.writes.make_room(cells);
  history.atomics.make_room(use.has_atomics ? cells : 0);
  history.atomic_reads.make_room(use.has_atomics ? cells : 0);
  if (Shelf::is_worth_it(cells, use.grain)) shadow.shelf.emplace(history, cells);
  if (is_local) return shadow.storing_items.resize(storage.bytes);
  for (ByteSet* const set :
       {&shadow.loaded, &shadow.loaded_as_constant, &shadow.stored, &shadow.updated})
    set->make_room(storage.bytes);
  if (use.has_atomics) shadow.updates.make_room(storage.bytes / 4 + 1);
}

void Memory::group_begins() {
  for (const auto& [storage, use] : storages_) {
    Shadow& shadow = *storage->shadow;
    if (shadow.shelf && !races_.has_releases())
      shadow.shelf->tidy(races_.window(shadow.history).launch);
  }
  for (Storage& each : locals_) {
    fill_undefined(each, 0, each.bytes);
    if (traffic_ != nullptr && !traffic_->result.shares_local_memory)
      std::ranges::fill(each.shadow->storing_items, 0);
  }
}

std::unique_ptr<Workspace> Memory::new_workspace() const {
  auto workspace = std::make_unique<Workspace>();
  workspace->frame.resize(scene_.code.frame_bytes);
  workspace->privates.bytes = private_bytes_;
  workspace->privates.data.make_room(private_bytes_);
  workspace->privates.origins.resize(private_bytes_);
  return workspace;
}

/// Each work-item has a copy of its own of a struct that is passed by value.
void Memory::warp_begins(Warp& warp) {
  Storage& privates = warp.workspace->privates;
  for (std::size_t i = 0; i < dispatch_.arguments.size(); ++i) {
    const Array& array = arrays_[dispatch_.module.variables.size() + i];
    if (array.storage != nullptr || array.bytes == 0) continue;
    for (const unsigned lane : LanesIn{warp.present})
      std::ranges::copy(dispatch_.arguments[i].bytes,
                        &privates.data[array.offset + lane * array.bytes]);
    std::fill_n(&privates.origins[array.offset], lanes_ * array.bytes, defined);
  }
}

const Array* Memory::array_at(Pointer pointer) const {
  if (const std::uint32_t number = array_of(pointer); number < first_svm_)
    return arrays_[number].bytes != 0 ? &arrays_[number] : nullptr;
  // The tracer keeps as much free on both sides of an allocation as that is large.
  const auto shared = std::span(arrays_).subspan(first_svm_);
  const auto found = std::ranges::upper_bound(
      shared, pointer, {}, [](const Array& each) { return each.base + 2 * each.bytes; });
  return found != shared.end() && pointer + found->bytes >= found->base ? &*found : nullptr;
}

std::span<const std::byte> Memory::peek(const Warp& warp, unsigned lane, Pointer pointer) const {
  const Array* const array = array_at(pointer);
  if (array == nullptr || pointer - array->base >= array->bytes) return {};
  const std::byte* const start =
      array->storage != nullptr
          ? &array->storage->data[array->offset]
          : &warp.workspace->privates.data[array->offset + lane * array->bytes];
  return std::span(start, array->bytes).subspan(pointer - array->base);
}

void Memory::finish() {
  LaunchTraffic unwanted;
  LaunchTraffic& counts = traffic_ != nullptr ? traffic_->result : unwanted;
  for (const auto& [storage, use] : storages_) {
    Shadow& shadow = *storage->shadow;
    shadow.shelf.reset();
    tracer::Footprint::Use touched;
    ByteRanges updated;
    counts.distinct_bytes_loaded += static_cast<double>(shadow.loaded.take(touched.read));
    counts.distinct_constant_bytes +=
        static_cast<double>(shadow.loaded_as_constant.take(touched.read));
    counts.distinct_bytes_stored += static_cast<double>(shadow.stored.take(touched.written));
    shadow.updated.take(updated);
    for (const auto& [begin, end] : updated) {
      touched.read.add(begin, end);
      touched.written.add(begin, end);
      std::fill(&shadow.updates[begin / 4], &shadow.updates[end / 4], 0);
    }
    if (storage->id != 0 && !(touched.read.empty() && touched.written.empty()))
      bridge().footprint.buffers[storage->id] = std::move(touched);
  }
}

}  // namespace cltutor::simulator
