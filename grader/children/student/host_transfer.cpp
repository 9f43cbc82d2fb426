#include "children/student/host_transfer.hpp"

#include <fmt/format.h>

#include <cstring>
#include <vector>

#include "children/student/altered_input.hpp"
#include "children/student/audit.hpp"
#include "children/student/downloads.hpp"
#include "children/student/host_memory.hpp"
#include "children/student/mappings.hpp"
#include "children/student/scheduler.hpp"

namespace cltutor::tracer {
namespace {

/// Where each row starts, from `rows.base`.
std::vector<std::size_t> row_offsets(const HostRows& rows) {
  const std::size_t row_pitch = rows.row_pitch != 0 ? rows.row_pitch : rows.extent[0];
  const std::size_t slice_pitch =
      rows.slice_pitch != 0 ? rows.slice_pitch : row_pitch * rows.extent[1];
  std::vector<std::size_t> offsets;
  for (std::size_t slice = 0; slice < rows.extent[2]; ++slice) {
    for (std::size_t row = 0; row < rows.extent[1]; ++row) {
      offsets.push_back(rows.first + slice * slice_pitch + row * row_pitch);
    }
  }
  return offsets;
}

/// The driver's copy of the host rows, laid out as they are.
class Staging {
 public:
  Staging(const HostRows& rows, std::vector<std::size_t> offsets)
      : host_(rows.base),
        row_bytes_(rows.extent[0]),
        offsets_(std::move(offsets)),
        copy_(offsets_.back() + row_bytes_) {}

  void* data() { return copy_.data(); }

  void take() {
    for (const std::size_t at : offsets_) std::memcpy(&copy_[at], host_ + at, row_bytes_);
  }
  void deliver() const {
    for (const std::size_t at : offsets_) std::memcpy(host_ + at, &copy_[at], row_bytes_);
  }
  [[nodiscard]] bool matches_host() const {
    return std::ranges::all_of(offsets_, [&](std::size_t at) {
      return std::memcmp(&copy_[at], host_ + at, row_bytes_) == 0;
    });
  }

 private:
  std::byte* host_;
  std::size_t row_bytes_;
  std::vector<std::size_t> offsets_;
  std::vector<std::byte> copy_;
};

void stage_upload(Command& command, const std::shared_ptr<Staging>& staging) {
  staging->take();
  command.refresh = [staging] { staging->take(); };
  command.before = [staging, host = command.host, place = command.place] {
    if (scheduler().is_abandoning() || (is_accessible(host) && staging->matches_host())) return;
    report({.code = Code::missing_wait, .statement = {"wait.source_changed", {}, place}});
  };
}

void stage_download(Command& command, const std::shared_ptr<Staging>& staging) {
  command.after = [staging, host = command.host, place = command.place] {
    if (scheduler().is_abandoning()) return;
    if (is_accessible(host)) {
      staging->deliver();
      scheduler().host_memory_delivered(host);
      return;
    }
    report({.code = Code::missing_wait, .statement = {"wait.target_gone", {}, place}});
  };
}

/// Between a CL_MEM_USE_HOST_PTR buffer and its own memory, a transfer brings the two in step.
void sync_in_place(Command& command, const std::shared_ptr<Storage>& storage,
                   const HostRows& rows) {
  // The gaps between the rows are not brought in step.
  std::vector<std::span<const std::byte>> runs;
  for (const std::size_t at : row_offsets(rows)) runs.emplace_back(rows.base + at, rows.extent[0]);
  command.before = [before = std::move(command.before), storage, runs, host = command.host] {
    if (before) before();
    if (!is_accessible(host)) return;
    for (const auto run : runs)
      std::ranges::copy(run, &storage->synced[run.data() - storage->host]);
  };
  command.after = [after = std::move(command.after), storage, runs] {
    if (after) after();
    for (const auto run : runs) mark_synced(*storage, run.data() - storage->host, run.size());
  };
}

}  // namespace

Detail explain_range(cl_mem handle, std::size_t offset, std::size_t bytes) {
  const auto memory = memory_of(handle);
  if (!memory) return cause("call.no_buffer");
  if (bytes == 0) return cause("call.nothing_to_move");
  if (offset <= memory->bytes && bytes <= memory->bytes - offset) return {};
  const bool counts_elements = bytes == 4 * memory->bytes || bytes == 8 * memory->bytes;
  Detail detail =
      cause("call.range", {{"begin", offset}, {"end", offset + bytes}, {"bytes", memory->bytes}});
  if (query<cl_mem_object_type>(DRIVER(clGetMemObjectInfo), handle, CL_MEM_TYPE) !=
      CL_MEM_OBJECT_BUFFER) {
    detail.remarks[0].topic = "call.image_range";
  } else if (counts_elements)
    detail.remarks.push_back({"call.sized_by_count"});
  return detail;
}

cl_int submit(const HostTransfer& transfer) {
  const HostRows& rows = transfer.rows;
  const bool uploads = transfer.role == Role::upload;
  const std::size_t bytes = rows.extent[0] * rows.extent[1] * rows.extent[2];
  const std::shared_ptr<Memory> memory = memory_of(transfer.memory);
  const Detail misses = explain_range(transfer.memory, transfer.offset.value_or(0), bytes);
  if (!misses.remarks.empty()) {
    return outcome(transfer.call, memory ? CL_INVALID_VALUE : CL_INVALID_MEM_OBJECT, misses);
  }
  if (rows.base == nullptr)
    return outcome(transfer.call, CL_INVALID_VALUE, cause("call.null_pointer"));

  std::vector<std::size_t> offsets = row_offsets(rows);
  const std::span host(rows.base + rows.first, rows.base + offsets.back() + rows.extent[0]);
  check_within_argument(host, uploads ? "write" : "read");
  Storage& storage = *memory->storage;
  const bool in_place = storage.host != nullptr && !storage.is_svm && transfer.offset &&
                        *transfer.offset + host.size() <= memory->bytes &&
                        host.data() == storage.host + memory->offset + *transfer.offset;
  if (uploads) label(storage, host);

  Command command{.call = transfer.call,
                  .queue = transfer.queue,
                  .timing = transfer.timing,
                  .role = transfer.role,
                  .host = host,
                  .objects = {memory},
                  .storage = memory->storage,
                  .bytes = bytes};
  void* pointer = uploads ? altered(host) - rows.first : rows.base;
  // The host may fill the source of an upload for as long as it holds that back.
  const bool is_held_back = transfer.timing.wait_count > 0 && state().has_user_event;
  if (uploads && is_held_back && pointer == rows.base) stop_altering();
  // An altered upload comes from a copy that stays.
  if (simulating() && pointer == rows.base) {
    lend_mappings(host);
    const auto staging = std::make_shared<Staging>(rows, std::move(offsets));
    pointer = staging->data();
    uploads ? stage_upload(command, staging) : stage_download(command, staging);
    if (!uploads && transfer.offset && rows.extent[0] == bytes) {
      command.before = [memory, offset = *transfer.offset, bytes, place = command.place] {
        note_unwritten(*memory->storage, memory->offset + offset, bytes, place);
      };
    }
    if (in_place) sync_in_place(command, memory->storage, rows);
  }
  command.issue = [&](const Timing& timing) { return transfer.issue(pointer, timing); };
  const Region* const region = region_at(host.data());
  const Transfer event{.kind = uploads ? Transfer::Kind::write : Transfer::Kind::read,
                       .buffer = storage.id,
                       .bytes = bytes,
                       .in_place = in_place,
                       .place = command.place,
                       .argument = region == nullptr ? "" : region->argument.name};
  return submit(std::move(command), [&] {
    uploads ? audit_upload(host) : audit_download();
    record(event);
  });
}

}  // namespace cltutor::tracer
