#include "children/student/downloads.hpp"

#include <cstring>

#include "children/student/recorder.hpp"
#include "children/student/state.hpp"

namespace cltutor::tracer {
namespace {

struct Download {
  std::vector<std::byte> bytes;
  std::vector<Writer> writers;
  int storage;
  std::size_t offset;
};

std::vector<Download> watched_downloads;
std::string first_bytes;

void report_undefined(std::span<const Origin> origins) {
  const auto found =
      std::ranges::find_if(origins, [](Origin each) { return each > never_written; });
  if (found == origins.end()) return;
  Fault fault = bridge().origins.at(*found);
  fault.weight = Fault::Weight::suspected;
  if (state().mode == Mode::inspect) {
    // Here there is no answer to test a suspicion against. Padding lies at the end of a buffer.
    const bool may_be_padding =
        2 * static_cast<std::size_t>(found - origins.begin()) >= origins.size();
    fault.weight = may_be_padding ? Fault::Weight::note : Fault::Weight::error;
  }
  report(fault);
}

/// Where in `output` the host has put a download, if that can be told from the bytes.
std::optional<std::size_t> place_in(std::span<const std::byte> output,
                                    std::span<const std::byte> download) {
  download = download.first(std::min(download.size(), output.size()));
  const auto search = [&](std::span<const std::byte> within) {
    return static_cast<const std::byte*>(
        memmem(within.data(), within.size(), download.data(), download.size()));
  };
  const std::byte* const found = search(output);
  if (found == nullptr || search(output.subspan(found - output.data() + 1)) != nullptr)
    return std::nullopt;
  return found - output.data();
}

}  // namespace

void note_download(const Storage& storage, std::size_t offset, std::size_t bytes) {
  constexpr std::size_t most_kept = 64;
  plan_download(storage, offset, bytes);
  if (first_bytes.empty()) {
    first_bytes.assign(reinterpret_cast<const char*>(&storage.data[offset]),
                       std::min(bytes, most_kept));
  }
  if (!storage.origins.empty()) report_undefined(std::span(storage.origins).subspan(offset, bytes));
  if (storage.writers.empty() || !bridge().rules.watches()) return;
  watched_downloads.push_back({{&storage.data[offset], &storage.data[offset] + bytes},
                               {&storage.writers[offset], &storage.writers[offset] + bytes},
                               storage.id,
                               offset});
}

std::string take_first_bytes() {
  return std::exchange(first_bytes, {});
}

void note_unwritten(const Storage& storage, std::size_t offset, std::size_t bytes,
                    const Place& place) {
  if (storage.origins.empty() || state().mode != Mode::inspect) return;
  const auto origins = std::span(storage.origins).subspan(offset, bytes);
  const auto first = std::ranges::find(origins, never_written);
  if (first == origins.end()) return;
  report({.code = Code::uninitialized_read,
          .weight = Fault::Weight::note,
          .statement = {"undefined.read_back",
                        {{"count", std::ranges::count(origins, never_written)},
                         {"bytes", bytes},
                         {"first", offset + (first - origins.begin())}},
                        place,
                        storage.made}});
}

// The host may copy a download on before it is the output, so the two are matched by their bytes.
void report_watched_store() {
  const std::vector<Download> downloads = std::exchange(watched_downloads, {});
  const OutputElement& watched = bridge().rules.watched;
  std::optional<Writer> writer;
  std::pair<int, std::size_t> cell;
  for (const Region& output : state().regions) {
    if (output.argument.name != watched.argument) continue;
    const std::size_t byte = watched.index * output.argument.element_bytes;
    for (const Download& each : downloads) {
      const std::optional<std::size_t> start = place_in(output.bytes, each.bytes);
      if (!start || byte - *start >= each.bytes.size()) continue;
      if (writer && writer != each.writers[byte - *start]) return;
      writer = each.writers[byte - *start];
      cell = {each.storage, each.offset + byte - *start};
    }
  }
  if (writer && writer->launch != 0)
    record(bridge().stores.at(writer->launch - 1)(*writer, cell.first, cell.second));
}

}  // namespace cltutor::tracer
