// Reads, writes, copies, fills and maps. All but the last move boxes of bytes.
#include <bit>

#include "simulator/driver/objects.hpp"

namespace cltutor::simulator {
namespace {

using Triple = std::array<std::size_t, 3>;
using Action = std::function<void()>;

/// Where a box lies: in a buffer, or else in the host's memory.
struct Side {
  std::shared_ptr<Buffer> buffer{};
  std::byte* host = nullptr;
  std::size_t first = 0;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  [[nodiscard]] std::size_t row(std::size_t y, std::size_t z) const {
    return (buffer ? buffer->offset : 0) + first + y * row_pitch + z * slice_pitch;
  }
};

Triple triple_at(const size_t* values) {
  require(values != nullptr, CL_INVALID_VALUE);
  const Triple triple{values[0], values[1], values[2]};
  require(std::ranges::max(triple) <= 1024 * max_buffer_bytes, CL_INVALID_VALUE);
  return triple;
}

/// `box` counts bytes, rows and slices. A pitch of 0 stands for no gap.
Side laid_out(Side side, const Triple& origin, const Triple& box, std::size_t row_pitch = 0,
              std::size_t slice_pitch = 0) {
  side.row_pitch = row_pitch != 0 ? row_pitch : box[0];
  side.slice_pitch = slice_pitch != 0 ? slice_pitch : side.row_pitch * box[1];
  require(std::ranges::min(box) > 0 && side.row_pitch >= box[0] &&
              side.slice_pitch >= side.row_pitch * box[1],
          CL_INVALID_VALUE);
  const auto at = [&](std::size_t x, std::size_t y, std::size_t z) {
    return static_cast<long double>(x) + static_cast<long double>(y) * side.row_pitch +
           static_cast<long double>(z) * side.slice_pitch;
  };
  const long double first = at(origin[0], origin[1], origin[2]);
  require(side.buffer ? first + at(box[0], box[1] - 1, box[2] - 1) <= side.buffer->size
                      : side.host != nullptr,
          CL_INVALID_VALUE);
  side.first = static_cast<std::size_t>(first);
  return side;
}

Side on_host(const void* pointer) {
  return {.host = static_cast<std::byte*>(const_cast<void*>(pointer))};
}

Side on_device(const Queue& queue, cl_mem handle, bool is_image = false) {
  const auto buffer = find<Buffer>(handle);
  require((buffer->image != nullptr) == is_image, CL_INVALID_MEM_OBJECT);
  require(buffer->context == queue.context, CL_INVALID_CONTEXT);
  return {buffer};
}

/// A region of an image, and its box.
std::pair<Side, Triple> in_image(const Queue& queue, cl_mem handle, const size_t* origin,
                                 const size_t* region) {
  const Side side = on_device(queue, handle, true);
  const Image& image = *side.buffer->image;
  Triple start = triple_at(origin);
  Triple box = triple_at(region);
  for (std::size_t d = 0; d < box.size(); ++d)
    require(start.at(d) + box.at(d) <= image.extent.at(d), CL_INVALID_VALUE);
  start[0] *= image.pixel_bytes;
  box[0] *= image.pixel_bytes;
  return {laid_out(side, start, box, image.pitches[1], image.pitches[2]), box};
}

void require_host_access(const Buffer& buffer, bool reads, bool writes) {
  const cl_mem_flags forbidding = (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                                  (writes ? CL_MEM_HOST_READ_ONLY : 0) | CL_MEM_HOST_NO_ACCESS;
  require((buffer.flags & forbidding) == 0, CL_INVALID_OPERATION);
}

/// Copies the shadows of bytes: from `source`, or else blank ones.
template <typename T>
void copy_shadow(std::vector<T>& target, std::size_t size, std::size_t to,
                 const std::vector<T>* source, std::size_t from, std::size_t bytes) {
  if (source != nullptr && !source->empty()) {
    target.resize(size);
    std::copy_n(&(*source)[from], bytes, &target[to]);
  } else if (bytes == size) {
    target = std::vector<T>();
  } else if (!target.empty()) {
    std::fill_n(&target[to], bytes, T{});
  }
}

void note_written(tracer::Storage& target, std::size_t to, const tracer::Storage* source,
                  std::size_t from, std::size_t bytes) {
  copy_shadow(target.origins, target.bytes, to, source == nullptr ? nullptr : &source->origins,
              from, bytes);
  copy_shadow(target.writers, target.bytes, to, source == nullptr ? nullptr : &source->writers,
              from, bytes);
  tracer::bridge().footprint.buffers[target.id].written.add(to, to + bytes);
}

/// Calls `visit` with the row and the slice of each, or once with all bytes if no side has gaps.
void for_each_row(const Side& one, const Side& other, const Triple& box,
                  const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) {
  const std::size_t bytes = box[0] * box[1] * box[2];
  const auto is_packed = [&](const Side& side) {
    return side.row(box[1] - 1, box[2] - 1) + box[0] - side.row(0, 0) == bytes;
  };
  if (is_packed(one) && is_packed(other)) return visit(0, 0, bytes);
  for (std::size_t row = 0; row < box[1] * box[2]; ++row) visit(row % box[1], row / box[1], box[0]);
}

void require_apart(const Side& to, const Side& from, const Triple& box) {
  if (to.buffer->storage != from.buffer->storage) return;
  ByteRanges source;
  for_each_row(to, from, box, [&](std::size_t y, std::size_t z, std::size_t bytes) {
    source.add(from.row(y, z), from.row(y, z) + bytes);
  });
  for_each_row(to, from, box, [&](std::size_t y, std::size_t z, std::size_t bytes) {
    require(!source.overlaps(to.row(y, z), to.row(y, z) + bytes), CL_MEM_COPY_OVERLAP);
  });
}

Action moving(const Side& to, const Side& from, const Triple& box) {
  if (!to.buffer) require_host_access(*from.buffer, true, false);
  if (!from.buffer) require_host_access(*to.buffer, false, true);
  if (to.buffer && from.buffer) require_apart(to, from, box);
  return [=] {
    tracer::Storage* const target = to.buffer ? to.buffer->storage.get() : nullptr;
    const tracer::Storage* const source = from.buffer ? from.buffer->storage.get() : nullptr;
    for_each_row(to, from, box, [&](std::size_t y, std::size_t z, std::size_t bytes) {
      const std::size_t start = from.row(y, z);
      std::memcpy((target != nullptr ? target->data.get() : to.host) + to.row(y, z),
                  (source != nullptr ? source->data.get() : from.host) + start, bytes);
      if (source != nullptr)
        tracer::bridge().footprint.buffers[source->id].read.add(start, start + bytes);
      target != nullptr ? note_written(*target, to.row(y, z), source, start, bytes)
                        : tracer::note_download(*source, start, bytes);
      if (target == nullptr) return;
      source != nullptr ? tracer::plan_copy(*target, to.row(y, z), *source, start, bytes)
                        : tracer::plan_upload(*target, to.row(y, z), {from.host + start, bytes});
    });
  };
}

Action filling(const Side& side, const Triple& box, std::vector<std::byte> pattern) {
  return [=, pattern = std::move(pattern)] {
    tracer::Storage& storage = *side.buffer->storage;
    for_each_row(side, side, box, [&](std::size_t y, std::size_t z, std::size_t bytes) {
      std::byte* const start = &storage.data[side.row(y, z)];
      std::ranges::copy(pattern, start);
      for (std::size_t done = pattern.size(); done < bytes; done *= 2)
        std::memcpy(start + done, start, std::min(done, bytes - done));
      note_written(storage, side.row(y, z), nullptr, 0, bytes);
      tracer::plan_fill(storage, side.row(y, z), bytes, pattern);
    });
  };
}

Side stretch(const Side& side, std::size_t offset, std::size_t bytes) {
  return laid_out(side, {offset, 0, 0}, {bytes, 1, 1});
}

/// The host's pitches for an image. The layers of an array of lines are slices to it, and rows
/// here.
Side beside_image(const void* host, const std::pair<Side, Triple>& image, std::size_t row_pitch,
                  std::size_t slice_pitch) {
  if (image.first.buffer->image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0)
    row_pitch = slice_pitch;
  return laid_out(on_host(host), {}, image.second, row_pitch,
                  image.second[2] == 1 ? 0 : slice_pitch);
}

void* map(const Order& order, cl_map_flags flags, cl_int* error_out,
          const std::function<Side(const Queue&)>& locate) {
  void* pointer = nullptr;
  const cl_int error = enqueue(order, [&](const Queue& queue) {
    const Side side = locate(queue);
    require(flags <= CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE);
    require_host_access(*side.buffer, (flags & CL_MAP_READ) != 0, flags > CL_MAP_READ);
    ++side.buffer->maps;
    pointer = &side.buffer->storage->data[side.row(0, 0)];
    return [side] {};
  });
  if (error_out != nullptr) *error_out = error;
  return pointer;
}

}  // namespace

cl_int api::clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/,
                                size_t offset, size_t bytes, void* host, cl_uint count,
                                const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_READ_BUFFER, count, waits, event}, [&](const Queue& in) {
    return moving(stretch(on_host(host), 0, bytes), stretch(on_device(in, buffer), offset, bytes),
                  {bytes, 1, 1});
  });
}

cl_int api::clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/,
                                 size_t offset, size_t bytes, const void* host, cl_uint count,
                                 const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_WRITE_BUFFER, count, waits, event}, [&](const Queue& in) {
    return moving(stretch(on_device(in, buffer), offset, bytes), stretch(on_host(host), 0, bytes),
                  {bytes, 1, 1});
  });
}

cl_int api::clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from,
                                size_t to, size_t bytes, cl_uint count, const cl_event* waits,
                                cl_event* event) {
  return enqueue({queue, CL_COMMAND_COPY_BUFFER, count, waits, event}, [&](const Queue& in) {
    return moving(stretch(on_device(in, target), to, bytes),
                  stretch(on_device(in, source), from, bytes), {bytes, 1, 1});
  });
}

cl_int api::clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/,
                                    const size_t* origin, const size_t* host_origin,
                                    const size_t* region, size_t row_pitch, size_t slice_pitch,
                                    size_t host_row_pitch, size_t host_slice_pitch, void* host,
                                    cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_READ_BUFFER_RECT, count, waits, event}, [&](const Queue& in) {
    const Triple box = triple_at(region);
    return moving(
        laid_out(on_host(host), triple_at(host_origin), box, host_row_pitch, host_slice_pitch),
        laid_out(on_device(in, buffer), triple_at(origin), box, row_pitch, slice_pitch), box);
  });
}

cl_int api::clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/,
                                     const size_t* origin, const size_t* host_origin,
                                     const size_t* region, size_t row_pitch, size_t slice_pitch,
                                     size_t host_row_pitch, size_t host_slice_pitch,
                                     const void* host, cl_uint count, const cl_event* waits,
                                     cl_event* event) {
  return enqueue({queue, CL_COMMAND_WRITE_BUFFER_RECT, count, waits, event}, [&](const Queue& in) {
    const Triple box = triple_at(region);
    return moving(
        laid_out(on_device(in, buffer), triple_at(origin), box, row_pitch, slice_pitch),
        laid_out(on_host(host), triple_at(host_origin), box, host_row_pitch, host_slice_pitch),
        box);
  });
}

cl_int api::clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                                    const size_t* from, const size_t* to, const size_t* region,
                                    size_t from_row_pitch, size_t from_slice_pitch,
                                    size_t to_row_pitch, size_t to_slice_pitch, cl_uint count,
                                    const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_COPY_BUFFER_RECT, count, waits, event}, [&](const Queue& in) {
    const Triple box = triple_at(region);
    return moving(
        laid_out(on_device(in, target), triple_at(to), box, to_row_pitch, to_slice_pitch),
        laid_out(on_device(in, source), triple_at(from), box, from_row_pitch, from_slice_pitch),
        box);
  });
}

cl_int api::clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool /*blocking*/,
                               const size_t* origin, const size_t* region, size_t row_pitch,
                               size_t slice_pitch, void* host, cl_uint count, const cl_event* waits,
                               cl_event* event) {
  return enqueue({queue, CL_COMMAND_READ_IMAGE, count, waits, event}, [&](const Queue& in) {
    const auto pixels = in_image(in, image, origin, region);
    return moving(beside_image(host, pixels, row_pitch, slice_pitch), pixels.first, pixels.second);
  });
}

cl_int api::clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool /*blocking*/,
                                const size_t* origin, const size_t* region, size_t row_pitch,
                                size_t slice_pitch, const void* host, cl_uint count,
                                const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_WRITE_IMAGE, count, waits, event}, [&](const Queue& in) {
    const auto pixels = in_image(in, image, origin, region);
    return moving(pixels.first, beside_image(host, pixels, row_pitch, slice_pitch), pixels.second);
  });
}

cl_int api::clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target,
                               const size_t* from, const size_t* to, const size_t* region,
                               cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_COPY_IMAGE, count, waits, event}, [&](const Queue& in) {
    const auto [read, box] = in_image(in, source, from, region);
    const Side written = in_image(in, target, to, region).first;
    require(std::memcmp(&read.buffer->image->format, &written.buffer->image->format,
                        sizeof(cl_image_format)) == 0,
            CL_IMAGE_FORMAT_MISMATCH);
    return moving(written, read, box);
  });
}

cl_int api::clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                       const size_t* origin, const size_t* region, size_t offset,
                                       cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, count, waits, event},
                 [&](const Queue& in) {
                   const auto [pixels, box] = in_image(in, image, origin, region);
                   return moving(laid_out(on_device(in, buffer), {offset, 0, 0}, box), pixels, box);
                 });
}

cl_int api::clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                       size_t offset, const size_t* origin, const size_t* region,
                                       cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, count, waits, event},
                 [&](const Queue& in) {
                   const auto [pixels, box] = in_image(in, image, origin, region);
                   return moving(pixels, laid_out(on_device(in, buffer), {offset, 0, 0}, box), box);
                 });
}

cl_int api::clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                                size_t pattern_bytes, size_t offset, size_t bytes, cl_uint count,
                                const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_FILL_BUFFER, count, waits, event}, [&](const Queue& in) {
    const Side side = on_device(in, buffer);
    require(pattern != nullptr && std::has_single_bit(pattern_bytes) &&
                pattern_bytes <= sizeof(cl_long16) && (offset | bytes) % pattern_bytes == 0,
            CL_INVALID_VALUE);
    const auto* const first = static_cast<const std::byte*>(pattern);
    return bytes == 0 ? Action{}
                      : filling(stretch(side, offset, bytes), {bytes, 1, 1},
                                {first, first + pattern_bytes});
  });
}

cl_int api::clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour,
                               const size_t* origin, const size_t* region, cl_uint count,
                               const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_FILL_IMAGE, count, waits, event}, [&](const Queue& in) {
    const auto [pixels, box] = in_image(in, image, origin, region);
    require(colour != nullptr, CL_INVALID_VALUE);
    Colour given{};
    std::memcpy(&given, colour, sizeof given);
    std::vector<std::byte> pixel(pixels.buffer->image->pixel_bytes);
    pixels.buffer->image->encode(given, pixel.data());
    return filling(pixels, box, pixel);
  });
}

void* api::clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/,
                              cl_map_flags flags, size_t offset, size_t bytes, cl_uint count,
                              const cl_event* waits, cl_event* event, cl_int* error_out) {
  return map({queue, CL_COMMAND_MAP_BUFFER, count, waits, event}, flags, error_out,
             [&](const Queue& in) { return stretch(on_device(in, buffer), offset, bytes); });
}

void* api::clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool /*blocking*/,
                             cl_map_flags flags, const size_t* origin, const size_t* region,
                             size_t* row_pitch, size_t* slice_pitch, cl_uint count,
                             const cl_event* waits, cl_event* event, cl_int* error_out) {
  return map(
      {queue, CL_COMMAND_MAP_IMAGE, count, waits, event}, flags, error_out, [&](const Queue& in) {
        Side side = in_image(in, image, origin, region).first;
        const std::size_t slices = side.buffer->image->slice_pitch();
        require(row_pitch != nullptr && (slice_pitch != nullptr || slices == 0), CL_INVALID_VALUE);
        *row_pitch = side.row_pitch;
        if (slice_pitch != nullptr) *slice_pitch = slices;
        return side;
      });
}

cl_int api::clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* /*pointer*/,
                                    cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue({queue, CL_COMMAND_UNMAP_MEM_OBJECT, count, waits, event}, [&](const Queue& in) {
    const auto buffer = find<Buffer>(handle);
    require(buffer->context == in.context, CL_INVALID_CONTEXT);
    require(buffer->maps > 0, CL_INVALID_VALUE);
    --buffer->maps;
    return [buffer] {};
  });
}

cl_int api::clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                       cl_mem_migration_flags flags, cl_uint count,
                                       const cl_event* waits, cl_event* event) {
  return enqueue(
      {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, count, waits, event}, [&](const Queue& in) {
        require(objects > 0 && list != nullptr &&
                    flags <= (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
                CL_INVALID_VALUE);
        for (cl_mem each : std::span(list, objects))
          require(find<Buffer>(each)->context == in.context, CL_INVALID_CONTEXT);
        return nullptr;
      });
}

}  // namespace cltutor::simulator
