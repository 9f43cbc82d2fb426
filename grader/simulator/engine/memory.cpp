// Loads, stores and atomics. Nearly all of a launch's time is spent here.
#include "simulator/engine/memory.hpp"

#include <cmath>
#include <numeric>

namespace cltutor::simulator {
namespace {

/// Gives `work` the usual sizes as constants, so that copying one is a single instruction.
template <typename Work>
void with_size(std::size_t bytes, const Work& work) {
  if (bytes == 4) return work(std::integral_constant<std::size_t, 4>());
  if (bytes == 16) return work(std::integral_constant<std::size_t, 16>());
  if (bytes == 1) return work(std::integral_constant<std::size_t, 1>());
  if (bytes == 8) return work(std::integral_constant<std::size_t, 8>());
  work(bytes);
}

template <typename Size>
std::uint64_t any_of_bytes(const Origin* origins, Size bytes) {
  std::uint64_t all = 0;
  for (std::size_t at = 0; at < bytes; at += sizeof all) {
    std::uint64_t word = 0;
    std::memcpy(&word, origins + at, std::min<std::size_t>(bytes - at, sizeof word));
    all |= word;
  }
  return all;
}

bool has_undefined(const Values& values, Mask lanes) {
  if (values.origins == nullptr) return false;
  // Lanes that sit out may hold anything, but mostly there is nothing to find at all.
  if (any_of_bytes(values.origins, std::bit_width(lanes) * values.components) == 0) return false;
  for (const unsigned lane : LanesIn{lanes}) {
    if (values.origin(lane) != defined) return true;
  }
  return false;
}

const char* topic_of_origin(const Array& array) {
  if (array.space == AddressSpace::local) return "undefined.local";
  if (array.space != AddressSpace::own) return "undefined.global";
  if (array.name == "retval") return "undefined.no_return";  // Clang's name for the result.
  return array.bytes > array.element.bytes ? "undefined.private_array" : "undefined.variable";
}

/// Fills in the lanes' places in the array. Returns false if one is outside, or not aligned.
bool aim(Request& request, const Array& array, Mask lanes, const Values& pointers) {
  static constexpr auto every_lane = [] {
    std::array<std::uint8_t, max_lanes> numbers{};
    for (unsigned lane = 0; lane < max_lanes; ++lane) numbers[lane] = lane;
    return numbers;
  }();
  request.array = &array;
  request.mask = lanes;
  const auto* const addresses = reinterpret_cast<const Pointer*>(pointers.data);
  const std::uint64_t last = array.bytes - request.bytes;
  const Pointer base = array.base;
  const std::uint64_t start = array.offset;
  std::uint64_t offsets = 0;
  std::uint64_t rooms = 0;
  const auto place = [&](unsigned index, unsigned lane) {
    const std::uint64_t offset = addresses[lane] - base;
    offsets |= offset;
    rooms |= last - offset;
    request.offsets[index] = start + offset;
  };
  unsigned count = 0;
  if ((lanes & (lanes + 1)) == 0) {
    count = std::bit_width(lanes);
    request.lanes = every_lane;
    for (unsigned lane = 0; lane < count; ++lane) place(lane, lane);
  } else {
    for (const unsigned lane : LanesIn{lanes}) {
      request.lanes[count] = lane;
      place(count++, lane);
    }
  }
  request.count = count;
  if (array.storage == nullptr) {
    for (unsigned i = 0; i < count; ++i) request.offsets[i] += request.lanes[i] * array.bytes;
  }
  const std::uint64_t misfit = array.image != nullptr ? 0 : offsets & (request.step->alignment - 1);
  return static_cast<std::int64_t>(offsets | rooms) >= 0 && misfit == 0;
}

/// One cell of the history for each lane of a request.
struct Cells {
  const Request& request;
  unsigned shift;
  std::size_t part;
  Record lane_zero;
};

/// The first lane from `i` on for which `tries` fails. On its own, this loop fits into registers.
template <typename Tries>
[[gnu::noinline]] unsigned first_unusual(Cells cells, unsigned i, Tries tries) {
  const Request& request = cells.request;
  const bool only_reads = request.access == Access::load;
  std::array<std::uint64_t, 2> before{~0UL, ~0UL};
  for (const unsigned count = request.count; i < count; ++i) {
    const std::uint64_t offset = request.offsets[i];
    // A third reader from one warp changes nothing.
    if (only_reads && offset == before[0] && offset == before[1]) continue;
    before = {offset, before[0]};
    Record mine = cells.lane_zero;
    mine.stamp += request.lanes[i];
    if (!tries((offset >> cells.shift) + cells.part, mine)) break;
  }
  return i;
}

template <typename Real>
std::uint64_t combined_reals(Combine combine, std::uint64_t first, std::uint64_t second) {
  Real x = 0;
  Real y = 0;
  std::memcpy(&x, &first, sizeof x);
  std::memcpy(&y, &second, sizeof y);
  x = combine == Combine::add   ? x + y
      : combine == Combine::mul ? x * y
      : combine == Combine::min ? std::fmin(x, y)
                                : std::fmax(x, y);
  std::memcpy(&first, &x, sizeof x);
  return first;
}

}  // namespace

std::uint64_t combined(Combine combine, Number kind, std::size_t bytes, std::uint64_t first,
                       std::uint64_t second) {
  if (kind == Number::real)
    return bytes == sizeof(float) ? combined_reals<float>(combine, first, second)
                                  : combined_reals<double>(combine, first, second);
  const std::uint64_t sign = kind == Number::integer ? std::uint64_t{1} << (8 * bytes - 1) : 0;
  const bool is_less = (first ^ sign) < (second ^ sign);
  switch (combine) {
    case Combine::add:
      return first + second;
    case Combine::sub:
      return first - second;
    case Combine::mul:
      return first * second;
    case Combine::min:
      return is_less ? first : second;
    case Combine::max:
      return is_less ? second : first;
    case Combine::bit_and:
      return first & second;
    case Combine::bit_or:
      return first | second;
    case Combine::bit_xor:
      return first ^ second;
    case Combine::keep:
      return first;
    default:
      return second;
  }
}

bool Memory::admits(const Request& request, unsigned lane, const Values& pointers) {
  if (const Origin origin = pointers.origin(lane); origin != defined) {
    scene_.report_use(origin, request.site, "address");
    return false;
  }
  const auto pointer = pointers.get<Pointer>(lane);
  const Array* const array = array_at(pointer);
  if (array == nullptr || request.bytes > array->bytes ||
      pointer - array->base > array->bytes - request.bytes) {
    scene_.report_out_of_bounds(request, lane, array, pointer);
    if (recorder_ != nullptr) recorder_->refuse(request, lane, array, pointer);
    return false;
  }
  // It is made all the same, so that one mistake gives one finding.
  if (array->image == nullptr && pointer % request.step->alignment != 0) {
    LaunchMoment when = scene_.moment(request.site, *request.warp, lane);
    when.cell = scene_.cell(*array, static_cast<std::int64_t>(pointer - array->base));
    scene_.report(Code::misaligned, "kernel.misaligned", request.site, {}, when);
  }
  return true;
}

template <typename Visit>
Mask Memory::split(Request& request, Mask lanes, const Values& pointers, const Visit& visit) {
  const auto array_of_lane = [&](unsigned lane) { return array_at(pointers.get<Pointer>(lane)); };
  const Array* array = array_of_lane(std::countr_zero(lanes));
  ++scene_.tick;
  Mask refused = 0;
  bool is_aimed =
      array != nullptr && !has_undefined(pointers, lanes) && aim(request, *array, lanes, pointers);
  if (!is_aimed) {
    for (const unsigned lane : LanesIn{lanes})
      refused |= admits(request, lane, pointers) ? 0 : bit_of(lane);
  }
  for (lanes &= ~refused; lanes != 0; lanes &= ~request.mask) {
    if (!std::exchange(is_aimed, false)) {
      array = array_of_lane(std::countr_zero(lanes));
      Mask alike = 0;
      for (const unsigned lane : LanesIn{lanes})
        alike |= array_of_lane(lane) == array ? bit_of(lane) : 0;
      aim(request, *array, alike, pointers);
    }
    if (array->storage != nullptr) observe(request);
    if (recorder_ != nullptr) recorder_->begin(request);
    visit();
    if (recorder_ != nullptr) recorder_->end(request);
  }
  return refused;
}

void Memory::observe(const Request& request) {
  const Array& array = *request.array;
  const bool only_reads = request.access == Access::load || request.step->combine == Combine::keep;
  if ((request.access != Access::store && !array.is_readable) ||
      (!only_reads && !array.is_writable))
    scene_.report_flag(request);
  const bool is_one_stretch = traffic_ != nullptr && traffic_->count(request);
  if (array.space == AddressSpace::local) return;
  Shadow& shadow = *array.storage->shadow;
  ByteSet& touched = request.access == Access::store    ? shadow.stored
                     : request.access == Access::atomic ? shadow.updated
                     : request.step->is_constant        ? shadow.loaded_as_constant
                                                        : shadow.loaded;
  if (is_one_stretch)
    return touched.add(request.offsets[0], request.offsets[request.count - 1] + request.bytes);
  for (unsigned i = 0; i < request.count; ++i)
    touched.add(request.offsets[i], request.offsets[i] + request.bytes);
}

void Memory::report_race(const Race& race, std::uint32_t site, const Array& array,
                         std::size_t offset, bool is_same_value, const LaunchMoment& when) {
  if (!scene_.is_first(is_same_value ? Code::not_portable : Code::data_race, race.site, site))
    return;
  std::vector<std::string> names;
  for (const Array& each : arrays_) {
    if (each.storage == array.storage && offset - each.offset < each.bytes)
      names.push_back(each.name);
  }
  scene_.report_race(race, site, array, offset, is_same_value, names, when);
}

/// Before the access is made. `stored` is what a store is about to write.
void Memory::check_races(const Request& request, const Values* stored) {
  const Storage* const storage = request.array->storage;
  if (storage == nullptr || !storage->shadow->checks_races) return;
  History& history = storage->shadow->history;
  const unsigned shift = storage->shadow->grain_shift;
  const std::size_t cells = request.bytes >> shift;
  const Stamp first = races_.stamp_of(request.warp->index);
  const Races::Window window = races_.window(history);
  const std::uint64_t site = Races::short_site(request.site);
  if (std::optional<Shelf>& shelf = storage->shadow->shelf) {
    for (unsigned i = 0; i < request.count; ++i) {
      for (std::size_t part = 0; part < cells; ++part)
        shelf->fetch((request.offsets[i] >> shift) + part, window.launch);
    }
  }

  const auto touch_slowly = [&](unsigned i, std::size_t cell) {
    const std::optional<Race> race =
        races_.touch(history, cell, first + request.lanes[i], request.site);
    if (!race) return;
    const std::size_t within =
        std::max<std::size_t>(cell << shift, request.offsets[i]) - request.offsets[i];
    bool is_same_value = stored != nullptr && race->touch == Touch::write;
    if (is_same_value) {
      const std::byte* old = &storage->data[request.offsets[i]];
      for (unsigned earlier = 0; earlier < i; ++earlier) {
        if (request.offsets[earlier] == request.offsets[i])
          old = stored->at(request.lanes[earlier]);
      }
      is_same_value = std::memcmp(old + within, stored->at(request.lanes[i]) + within,
                                  std::min(request.bytes - within, std::size_t{1} << shift)) == 0;
    }
    report_race(*race, request.site, *request.array, request.offsets[i] + within, is_same_value,
                scene_.moment(request, i));
  };
  Record* const reads = history.reads.get();
  Record* const writes = history.writes.get();
  Record* const atomics = history.use.has_atomics ? history.atomics.get() : nullptr;
  const Record* const atomic_reads = history.atomic_reads.get();
  const auto touch_all = [&](const auto& tries) {
    for (std::size_t part = 0; part < cells; ++part) {
      const Cells each{request, shift, part, {first, site, 0, Record::alone}};
      for (unsigned i = 0; (i = first_unusual(each, i, tries)) < request.count; ++i)
        touch_slowly(i, (request.offsets[i] >> shift) + part);
    }
  };
  const auto is_plain = [=](std::size_t cell) {
    return atomics == nullptr ||
           !(window.holds(atomics[cell].stamp) || window.holds(atomic_reads[cell].stamp));
  };
  if (request.access == Access::atomic) {
    const bool is_usual = races_.reaches_all(request.site, history);
    touch_all([=](std::size_t cell, Record mine) {
      return is_usual && !window.holds(atomic_reads[cell].stamp) &&
             Races::tries_update(window, writes[cell], reads[cell], atomics[cell], mine);
    });
  } else if (history.use.is_exchanged) {
    touch_all([](std::size_t, Record) { return false; });
  } else if (stored == nullptr) {
    touch_all([=](std::size_t cell, Record mine) {
      return is_plain(cell) && Races::tries_read(window, writes[cell], reads[cell], mine);
    });
  } else {
    touch_all([=](std::size_t cell, Record mine) {
      return is_plain(cell) && Races::tries_write(window, writes[cell], reads[cell], mine);
    });
  }
}

void Memory::settle_reads() {
  for (const Races::LateRace& late : races_.settle_reads()) {
    const Array& array = *std::ranges::find_if(arrays_, [&](const Array& each) {
      return each.storage != nullptr && &each.storage->shadow->history == late.history;
    });
    report_race(late.race, late.site, array, late.cell << array.storage->shadow->grain_shift, false,
                scene_.moment(late.site));
  }
}

void Memory::load_origins(const Request& request, const Storage& storage, const Values& into) {
  const Array& array = *request.array;
  const std::size_t width = std::min(into.component_bytes, request.bytes);
  Origin named = defined;
  for (unsigned i = 0; i < request.count; ++i) {
    const unsigned lane = request.lanes[i];
    for (std::size_t component = 0; component < into.components; ++component) {
      const std::size_t at = request.offsets[i] + component * width;
      Origin origin = *std::max_element(&storage.origins[at], &storage.origins[at] + width);
      if (origin == never_written && named == defined) {
        LaunchMoment read = scene_.moment(request, i);
        read.cell->byte += static_cast<std::int64_t>(component * width);
        named = scene_.new_origin(request.site, read, topic_of_origin(array), array.name,
                                  array.index_at(read.cell->byte));
      }
      into.origins[lane * into.components + component] = origin == never_written ? named : origin;
    }
  }
}

void Memory::load(Request request, Mask lanes, const Values& pointers, const Values& into) {
  const Mask refused = split(request, lanes, pointers, [&] {
    check_races(request, nullptr);
    const Storage& storage = request.storage();
    const unsigned count = request.count;
    std::uint64_t doubt = 0;
    with_size(request.bytes, [&](auto bytes) {
      const std::byte* const data = storage.data.get();
      std::byte* const target = into.data;
      const std::size_t stride = into.stride;
      for (unsigned i = 0; i < count; ++i)
        std::memcpy(target + request.lanes[i] * stride, data + request.offsets[i], bytes);
      if (storage.origins.empty()) return;
      for (unsigned i = 0; i < count; ++i)
        doubt |= any_of_bytes(&storage.origins[request.offsets[i]], bytes);
    });
    if (doubt != 0) {
      load_origins(request, storage, into);
    } else if (has_undefined(into, request.mask)) {
      for (const unsigned lane : LanesIn{request.mask}) into.set_origin(lane, defined);
    }
    if (request.step->is_volatile)
      polled = std::accumulate(&request.offsets[0], &request.offsets[0] + count, polled);
  });
  for (const unsigned lane : LanesIn{refused}) {
    std::fill_n(into.at(lane), request.bytes, std::byte{});
    into.set_origin(lane, defined);
  }
}

void Memory::note_writers(const Request& request) {
  Storage* const storage = request.array->storage;
  if (!bridge().rules.watches() || storage == nullptr || storage->id == 0) return;
  storage->writers.resize(storage->bytes);
  for (unsigned i = 0; i < request.count; ++i)
    std::fill_n(&storage->writers[request.offsets[i]], request.bytes,
                scene_.writer(*request.warp, request.lanes[i], request.site));
}

void Memory::store(Request request, Mask lanes, const Values& pointers, const Values& from) {
  const bool spreads_doubt = has_undefined(from, lanes);
  split(request, lanes, pointers, [&] {
    check_races(request, &from);
    note_writers(request);
    Storage& storage = request.storage();
    changes += request.array->storage != nullptr ? 1 : 0;
    if (spreads_doubt) storage.origins.resize(storage.bytes);
    const unsigned count = request.count;
    with_size(request.bytes, [&](auto bytes) {
      std::byte* const data = storage.data.get();
      const std::byte* const source = from.data;
      const std::size_t stride = from.stride;
      for (unsigned i = 0; i < count; ++i)
        std::memcpy(data + request.offsets[i], source + request.lanes[i] * stride, bytes);
      if (storage.origins.empty()) return;
      Origin* const origins = storage.origins.data();
      for (unsigned i = 0; i < count; ++i)
        std::memset(origins + request.offsets[i], defined, bytes);
    });
    const std::size_t width = std::min(from.component_bytes, request.bytes);
    for (unsigned i = 0; spreads_doubt && i < count; ++i) {
      for (std::size_t component = 0; component < from.components; ++component)
        std::fill_n(&storage.origins[request.offsets[i] + component * width], width,
                    from.origins[request.lanes[i] * from.components + component]);
    }
  });
}

void Memory::atomic(const Step& step, Warp& warp, Mask lanes) {
  const Values pointers = warp[step.operands[0]];
  const Values given = warp[step.operands[1]];
  const Values old = warp[step.result];
  for (const unsigned lane : LanesIn{lanes}) old.set(lane, 0);
  Request request(step, step.site, Access::atomic, step.bytes, warp);
  split(request, lanes, pointers, [&] {
    if (request.array->storage == nullptr)
      scene_.report(Code::undefined_operation, "operation.private_atomic", step.site);
    // What it acquires orders the atomic itself, and what it releases includes it.
    const auto* const addresses = reinterpret_cast<const Pointer*>(pointers.data);
    races_.acquire(step, warp.index, request.mask, addresses);
    check_races(request, nullptr);
    races_.release(step, warp.index, request.mask, addresses);
    if (step.combine != Combine::keep) note_writers(request);
    Storage& storage = request.storage();
    for (unsigned i = 0; i < request.count; ++i) {
      const unsigned lane = request.lanes[i];
      const std::size_t at = request.offsets[i];
      const Values cell{&storage.data[at], nullptr, step.bytes, 1, step.bytes};
      const std::uint64_t before = cell.bits(0);
      Origin origin =
          storage.origins.empty()
              ? defined
              : *std::max_element(&storage.origins[at], &storage.origins[at] + step.bytes);
      if (origin == never_written) {
        origin = scene_.new_origin(
            step.site, scene_.moment(request, i), topic_of_origin(*request.array),
            request.array->name,
            request.array->index_at(static_cast<std::int64_t>(at - request.array->offset)));
      }
      old.set(lane, before, origin);
      polled += at;
      if (step.combine == Combine::replace_if_equal && before != warp[step.operands[2]].bits(lane))
        continue;
      const std::uint64_t after =
          combined(step.combine, step.kind, step.bytes, before, given.bits(lane));
      std::memcpy(cell.data, &after, step.bytes);
      changes += cell.bits(0) != before ? 1 : 0;
      origin = std::max(given.origin(lane), step.combine == Combine::replace ? defined : origin);
      if (origin != defined) storage.origins.resize(storage.bytes);
      if (!storage.origins.empty()) std::fill_n(&storage.origins[at], step.bytes, origin);
    }
  });
}

Values Memory::scratch(std::size_t bytes) {
  scratch_.resize(2 * lanes_ * bytes);
  return {scratch_.data(), reinterpret_cast<Origin*>(&scratch_[lanes_ * bytes]), bytes, bytes, 1};
}

void Memory::copy(const Step& step, Warp& warp, Mask lanes, const Values& to, const Values& from,
                  std::size_t bytes) {
  const Values held = scratch(bytes);
  load({step, step.source_site, Access::load, bytes, warp}, lanes, from, held);
  store({step, step.site, Access::store, bytes, warp}, lanes, to, held);
}

void Memory::change_stretch(const Step& step, Warp& warp, Mask lanes) {
  const Values pointers = warp[step.operands[0]];
  const Values source = warp[step.operands[1]];
  const Values lengths = warp[step.operands[2]];
  while (lanes != 0) {
    const unsigned first = std::countr_zero(lanes);
    const std::size_t bytes = lengths.bits(first);
    Mask alike = 0;
    for (const unsigned lane : LanesIn{lanes})
      alike |= lengths.bits(lane) == bytes ? bit_of(lane) : 0;
    lanes &= ~alike;
    const Request request(step, step.site, Access::store, bytes, warp);
    // A length that fits no array must not be given room.
    if (bytes == 0 || !admits(request, first, pointers)) continue;
    if (step.op == Op::copy) {
      copy(step, warp, alike, pointers, source, bytes);
      continue;
    }
    Values held = scratch(bytes);
    held.origins = nullptr;
    for (const unsigned lane : LanesIn{alike}) std::fill_n(held.at(lane), bytes, *source.at(lane));
    store(request, alike, pointers, held);
  }
}

void Memory::refresh(const Step& step, Warp& warp, Mask lanes) {
  const Array* const array = array_at(warp[step.operands[0]].get<Pointer>(std::countr_zero(lanes)));
  if (array == nullptr) return;
  Storage& privates = warp.workspace->privates;
  if (lanes == warp.present) return fill_undefined(privates, array->offset, lanes_ * array->bytes);
  for (const unsigned lane : LanesIn{lanes})
    fill_undefined(privates, array->offset + lane * array->bytes, array->bytes);
}

void Memory::name_undefined(const Step& step, Warp& warp, Mask lanes) {
  const Values variable = warp[step.operands[0]];
  const Values read = warp[step.result];
  Origin named = defined;
  for (const unsigned lane : LanesIn{lanes}) {
    std::copy_n(variable.at(lane), variable.stride, read.at(lane));
    for (std::size_t at = lane * read.components; at < (lane + 1) * read.components; ++at) {
      if (variable.origins[at] == never_written && named == defined) {
        const Array variable_alone{.name = arrays_[first_private_ + step.bytes].name,
                                   .space = AddressSpace::own};
        named = scene_.new_origin(step.site, scene_.moment(step.site, warp, lane),
                                  topic_of_origin(variable_alone), variable_alone.name);
      }
      read.origins[at] = variable.origins[at] == never_written ? named : variable.origins[at];
    }
  }
}

}  // namespace cltutor::simulator
