#include "children/student/mappings.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "children/student/downloads.hpp"
#include "children/student/host_memory.hpp"
#include "children/student/scheduler.hpp"
#include "children/student/svm.hpp"

namespace cltutor::tracer {
namespace {

std::list<std::shared_ptr<Mapping>>& mappings() {
  static auto* const all = new std::list<std::shared_ptr<Mapping>>;
  return *all;
}

void check_overlap(const Mapping& added) {
  const auto found = std::ranges::find_if(mappings(), [&](const auto& old) {
    return !old->is_unmapped() && old->overlaps(added) &&
           (old->is_writable() || added.is_writable());
  });
  if (found == mappings().end()) return;
  report({.code = Code::map_misuse,
          .statement = {"map.overlap", {}, added.place(), (*found)->place()}});
}

}  // namespace

Mapping::Mapping(const Memory& object, ByteRanges rows, cl_map_flags flags, void* driver_pointer)
    : storage_(object.storage),
      object_(object.extent()),
      rows_(std::move(rows)),
      offset_(rows_.begin()->first),
      flags_(flags),
      driver_pointer_(driver_pointer),
      memory_(static_cast<std::byte*>(driver_pointer), std::prev(rows_.end())->second - offset_) {
  if (!simulating()) return;
  const std::size_t bytes = memory_.size();
  if (storage_->host != nullptr) {
    memory_ = {storage_->host + offset_, bytes};
    hold_svm_open(true);
    return;
  }
  // With the rest of the buffer kept free, an access past the region meets no other mapping.
  const std::size_t reserved = object_.end - offset_ + 2 * static_cast<std::size_t>(getpagesize());
  void* const pages = mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) give_up("there is no memory left for a mapping");
  pages_ = {static_cast<std::byte*>(pages), reserved};
  memory_ = pages_.first(bytes);
}

Mapping::~Mapping() {
  if (!pages_.empty()) munmap(pages_.data(), pages_.size());
}

void Mapping::protect(int protection) const {
  if (!pages_.empty()) mprotect(memory_.data(), memory_.size(), protection);
}

void Mapping::map_runs() {
  on_host_ = true;
  bridge().footprint.buffers[storage_->id].read = rows_;
  if (scheduler().is_abandoning() || !is_accessible(memory_)) return;
  protect(PROT_READ | PROT_WRITE);
  const bool discards = flags_ == CL_MAP_WRITE_INVALIDATE_REGION;
  if (discards) {
    report({.code = Code::map_misuse,
            .weight = Fault::Weight::suspected,
            .statement = {"map.needs_old_content", {}, place_}});
  }
  for (const auto& [begin, end] : rows_) {
    if (!discards || bridge().forgives(Code::map_misuse)) {
      std::copy_n(&storage_->data[begin], end - begin, at(begin));
      if (!discards) note_download(*storage_, begin, end - begin);
      if (!is_writable()) note_unwritten(*storage_, begin, end - begin, place_);
    } else if (!pages_.empty()) {
      for (std::size_t i = begin; i < end; ++i) *at(i) = poison_byte(i);
    }
    if (pages_.empty()) mark_synced(*storage_, begin, end - begin);
  }
  if (!is_writable() && pages_.empty()) as_mapped_.assign(memory_.begin(), memory_.end());
  scheduler().host_memory_delivered(memory_);
  if (!is_writable()) protect(PROT_READ);
}

void Mapping::unmap_enqueued() {
  unmapped_ = true;
  unmap_place_ = here();
  if (!simulating()) return;
  report_changes_if_read_only();
  if (scheduler().has_pending_transfer(memory_)) return;
  protect(PROT_NONE);
  hold_svm_open(false);
}

void Mapping::hold_svm_open(bool holds) {
  if (storage_->is_svm && std::exchange(holds_svm_open_, holds) != holds)
    count_svm_map(*storage_, holds ? 1 : -1);
}

/// For memory that is not our own, and so cannot be protected.
void Mapping::report_changes_if_read_only() const {
  if (is_writable() || !pages_.empty() || as_mapped_.empty()) return;
  const auto is_changed = [&](const auto& row) {
    return std::memcmp(at(row.first), &as_mapped_[row.first - offset_], row.second - row.first) !=
           0;
  };
  if (std::any_of(rows_.begin(), rows_.end(), is_changed)) {
    report({.code = Code::map_misuse, .statement = {"map.changed_read_only", {}, place_}});
  }
}

void Mapping::copy_to_device(std::size_t begin, std::size_t end) {
  constexpr std::size_t word = sizeof poison_word;
  for (std::size_t i = begin; i < end && !storage_->writers.empty(); ++i) {
    if (*at(i) != storage_->data[i]) storage_->writers[i] = {};
  }
  std::copy_n(at(begin), end - begin, &storage_->data[begin]);
  plan_upload(*storage_, begin, {at(begin), end - begin});
  if (pages_.empty()) mark_synced(*storage_, begin, end - begin);
  if (storage_->origins.empty()) return;
  // The host has defined every word but those that still hold the poison that they came with.
  for (std::size_t first = begin; first < end; first += word) {
    const std::size_t bytes = std::min(word, end - first);
    bool poisoned = bytes == word;
    for (std::size_t i = first; i < first + bytes; ++i) poisoned &= *at(i) == poison_byte(i);
    Origin* const origins = &storage_->origins[first];
    if (!poisoned || *origins == defined)
      std::fill_n(origins, bytes, poisoned ? never_written : defined);
  }
}

void Mapping::unmap_runs() {
  on_host_ = false;
  as_mapped_ = {};
  hold_svm_open(true);
  if (is_writable() && is_accessible(memory_)) {
    bridge().footprint.buffers[storage_->id].written = rows_;
    protect(PROT_READ);
    for (const auto& [begin, end] : rows_) copy_to_device(begin, end);
  }
  protect(PROT_NONE);
  hold_svm_open(false);
}

void Mapping::lend() {
  if (!on_host_ && !unmapped_) protect(PROT_READ | PROT_WRITE);
}

bool Mapping::forgive_access(const std::byte* address) {
  if (!overlap(pages_, {address, 1})) return false;
  Fault fault{.code = Code::map_misuse,
              .statement = {"map.write_to_read_only", {}, here(), place_}};
  if (address >= memory_.data() + memory_.size()) {
    fault.statement = {"map.past_region",
                       {{"mapped", memory_.size()}, {"bytes", object_.end - object_.begin}},
                       here(),
                       place_};
  } else if (unmapped_) {
    fault.statement = {"map.after_unmap", {}, here(), unmap_place_};
  } else if (!on_host_) {
    fault = {.code = Code::missing_wait, .statement = {"wait.unwaited_map", {}, here(), place_}};
  }
  report(fault);
  mprotect(pages_.data(), pages_.size(), PROT_READ | PROT_WRITE);
  return true;
}

// A memory object counts as mapped as a whole, however small the region is.
bool Mapping::forbids(const Footprint& footprint) const {
  return on_host_ && std::ranges::any_of(footprint.objects, [&](const Footprint::Object& used) {
           return used.extent.overlaps(object_) && (used.written || is_writable());
         });
}

void add_mapping(std::shared_ptr<Mapping> mapping) {
  if (simulating()) check_overlap(*mapping);
  // Recent mappings stay after their unmap, so that a late access can be named.
  const std::size_t kept = simulating() ? 16 : 0;
  std::size_t unmapped = 0;
  mappings().remove_if([&](const auto& old) { return old->is_unmapped() && ++unmapped > kept; });
  mappings().push_front(std::move(mapping));
}

std::shared_ptr<Mapping> find_mapping(const Storage& storage, const void* pointer) {
  const auto found = std::ranges::find_if(mappings(), [&](const auto& mapping) {
    return !mapping->is_unmapped() && &mapping->storage() == &storage &&
           mapping->memory().data() == pointer;
  });
  return found == mappings().end() ? nullptr : *found;
}

void lend_mappings(std::span<const std::byte> memory) {
  for (const auto& mapping : mappings()) {
    if (overlap(mapping->memory(), memory)) mapping->lend();
  }
}

bool is_pinned(std::span<const std::byte> memory) {
  return std::ranges::any_of(mappings(), [&](const auto& mapping) {
    return !mapping->is_unmapped() && (mapping->storage().flags & CL_MEM_ALLOC_HOST_PTR) != 0 &&
           overlap(mapping->memory(), memory);
  });
}

bool check_unmapped(const Footprint& footprint, const Command& command) {
  const auto found =
      std::ranges::find_if(mappings(), [&](const auto& m) { return m->forbids(footprint); });
  if (found == mappings().end()) return false;
  report(
      {.code = Code::map_misuse,
       .statement = {"map.still_mapped", figures_of(command), command.place, (*found)->place()}});
  return true;
}

void report_open_mappings() {
  for (const auto& mapping : mappings()) {
    if (mapping->is_unmapped() || !simulating()) continue;
    report({.code = Code::map_misuse,
            .weight = Fault::Weight::note,
            .statement = {"map.never_unmapped", {}, mapping->place()}});
  }
}

bool forgive_mapping_access(const void* address) {
  if (!simulating()) return false;
  return forgive_svm_access(address) || std::ranges::any_of(mappings(), [&](const auto& mapping) {
           return mapping->forgive_access(static_cast<const std::byte*>(address));
         });
}

}  // namespace cltutor::tracer
