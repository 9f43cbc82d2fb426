// Times the host.cpp that it is linked with, and prints one line of JSON. speed.py builds it.
// Usage: PROGRAM cpu|gpu fresh|touched KERNEL.cl|none FUNCTION SIZE...
// With `touched`, every page of a new buffer is written to before the host.cpp gets the buffer.
#include <cltutor/lab.hpp>
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <functional>
#include <limits>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "peer.hpp"

using cltutor::Lab;
using In = std::span<const float>;
using Out = std::span<float>;

// The host.cpp defines some of these, and the addresses of the others are null.
[[gnu::weak]] void copy(Lab&, In, Out);
[[gnu::weak]] void transpose(Lab&, In, Out, std::size_t, std::size_t);
[[gnu::weak]] cl_uint sum(Lab&, std::span<const cl_uint>);
[[gnu::weak]] void sgemm(Lab&, In, In, Out, std::size_t, std::size_t, std::size_t);
[[gnu::weak]] void prefix_sum(Lab&, std::span<const cl_uint>, std::span<cl_uint>);
[[gnu::weak]] void radix_sort(Lab&, std::span<cl_uint>, std::span<cl_uint>);

namespace {

/// The kernels, copies and fills of the call that is being timed.
std::vector<cl::Event> commands;
/// The time that a peer has counted for that call.
double counted_seconds = 0;

/// The queue that touches new buffers, or null if they stay fresh.
const cl::CommandQueue* toucher = nullptr;
long faults_of_touching = 0;

long page_faults_so_far() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt - faults_of_touching;
}

/// A CPU's new buffer has no memory behind it yet. Whoever first writes to a page waits while the
/// system finds one and clears it, and for an output that would be the kernel.
void touch_pages(const cl::Buffer& buffer, std::size_t bytes) {
  const long faults_before = page_faults_so_far();
  auto* const mapped =
      static_cast<char*>(toucher->enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 0, bytes));
  for (std::size_t i = 0; i < bytes; i += getpagesize()) mapped[i] = 0;
  toucher->enqueueUnmapMemObject(buffer, mapped);
  toucher->finish();
  faults_of_touching += page_faults_so_far() - faults_before;
}

/// Enqueues through the OpenCL library's function `name`, and keeps the command's event.
template <typename... Arguments>
cl_int record(const char* name, cl_event* wanted, Arguments... arguments) {
  const auto enqueue =
      reinterpret_cast<cl_int (*)(Arguments..., cl_event*)>(dlsym(RTLD_NEXT, name));
  cl_event event = nullptr;
  const cl_int status = enqueue(arguments..., &event);
  if (status != CL_SUCCESS) return status;
  commands.emplace_back(event, /*retainObject=*/wanted != nullptr);
  if (wanted != nullptr) *wanted = event;
  return status;
}

}  // namespace

void count_seconds(double seconds) {
  counted_seconds += seconds;
}

// A program's own definitions come before a library's, also for the calls that CLBlast makes.
extern "C" {

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* status) {
  const auto create = reinterpret_cast<decltype(&clCreateBuffer)>(dlsym(RTLD_NEXT, __func__));
  cl_mem buffer = create(context, flags, bytes, host, status);
  if (toucher != nullptr && buffer != nullptr && host == nullptr) {
    touch_pages(cl::Buffer(buffer, /*retainObject=*/true), bytes);
  }
  return buffer;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return record(__func__, event, queue, kernel, dimensions, offset, global, local, waits,
                wait_list);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  return record(__func__, event, queue, buffer, pattern, pattern_bytes, offset, bytes, waits,
                wait_list);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  return record(__func__, event, queue, from, to, from_offset, to_offset, bytes, waits, wait_list);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t* from_origin, const size_t* to_origin,
                               const size_t* region, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, cl_uint waits,
                               const cl_event* wait_list, cl_event* event) {
  return record(__func__, event, queue, from, to, from_origin, to_origin, region, from_row,
                from_slice, to_row, to_slice, waits, wait_list);
}

}  // extern "C"

namespace {

constexpr float poison = std::numeric_limits<float>::quiet_NaN();

struct Found {
  cl::Device device;
  std::size_t platform_index = 0;
  std::size_t device_index = 0;
};

Found first_device(cl_device_type type) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    std::vector<cl::Device> devices;
    platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (std::size_t d = 0; d < devices.size(); ++d) {
      if ((devices[d].getInfo<CL_DEVICE_TYPE>() & type) != 0) return {devices[d], p, d};
    }
  }
  throw std::runtime_error("there is no such OpenCL device");
}

Lab make_lab(const cl::Device& device, const std::string& kernel_file) {
  Lab lab;
  lab.device = device;
  lab.context = cl::Context(device);
  lab.queue = cl::CommandQueue(lab.context, device, CL_QUEUE_PROFILING_ENABLE);
  if (kernel_file != "none") {
    lab.program = cl::Program(lab.context,
                              (std::ostringstream() << std::ifstream(kernel_file).rdbuf()).str());
    try {
      lab.program.build("-cl-std=CL1.2");
    } catch (const cl::BuildError&) {
      throw std::runtime_error(lab.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
  }
  return lab;
}

/// Floats are evenly spread over [-1, 1). A generator from <random> takes too long for a GiB.
template <typename T>
std::vector<T> random_values(std::size_t count, std::uint64_t state) {
  std::vector<T> values(count);
  for (T& each : values) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    if constexpr (std::is_same_v<T, float>) {
      each = static_cast<float>(state >> 40) * 0x1p-23F - 1;
    } else {
      each = static_cast<T>(state >> 32);
    }
  }
  return values;
}

void expect(bool is_right) {
  if (!is_right) throw std::runtime_error("the result is wrong");
}

struct Call {
  double seconds = 0;
  long page_faults = 0;  ///< Of the whole call, with its transfers.
};

Call time_call(const std::function<void()>& call) {
  const long faults_before = page_faults_so_far();
  call();
  double seconds = std::exchange(counted_seconds, 0);
  for (const cl::Event& command : std::exchange(commands, {})) {
    command.wait();
    seconds += 1e-9 * static_cast<double>(command.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                          command.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  }
  if (seconds == 0) throw std::runtime_error("no command on the device was timed");
  return {seconds, page_faults_so_far() - faults_before};
}

/// After one call to warm up: 15 calls, or as many as start within two seconds, but at least 5.
std::vector<Call> measure(const std::function<void()>& call) {
  time_call(call);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  std::vector<Call> calls;
  while (calls.size() < 5 || (calls.size() < 15 && std::chrono::steady_clock::now() < end)) {
    calls.push_back(time_call(call));
  }
  return calls;
}

std::vector<Call> measure_copy(Lab& lab, std::size_t side) {
  const auto in = random_values<float>(side * side, 1);
  std::vector<float> out(in.size(), poison);
  auto calls = measure([&] { copy(lab, in, out); });
  expect(out == in);
  return calls;
}

std::vector<Call> measure_transpose(Lab& lab, std::size_t side) {
  const auto in = random_values<float>(side * side, 2);
  std::vector<float> out(in.size(), poison);
  auto calls = measure([&] { transpose(lab, in, out, side, side); });
  constexpr std::size_t strip = 8;  // of rows, which stay in the cache
  for (std::size_t first = 0; first < side; first += strip) {
    for (std::size_t col = 0; col < side; ++col) {
      for (std::size_t row = first; row < std::min(first + strip, side); ++row) {
        expect(out[col * side + row] == in[row * side + col]);
      }
    }
  }
  return calls;
}

std::vector<Call> measure_sum(Lab& lab, std::size_t side) {
  const auto values = random_values<cl_uint>(side * side, 3);
  const cl_uint expected = std::accumulate(values.begin(), values.end(), cl_uint{0});
  return measure([&] { expect(sum(lab, values) == expected); });
}

std::vector<Call> measure_prefix_sum(Lab& lab, std::size_t side) {
  auto values = random_values<cl_uint>(side * side, 6);
  std::vector<cl_uint> sums(values.size());
  auto calls = measure([&] { prefix_sum(lab, values, sums); });
  std::exclusive_scan(values.begin(), values.end(), values.begin(), cl_uint{0});
  expect(sums == values);
  return calls;
}

/// Each value is its key's first place. So the sort is right and stable if the pairs belong
/// together and strictly ascend.
std::vector<Call> measure_radix_sort(Lab& lab, std::size_t side) {
  const auto unsorted = random_values<cl_uint>(side * side, 7);
  std::vector<cl_uint> keys;
  std::vector<cl_uint> values(unsorted.size());
  auto calls = measure([&] {
    keys = unsorted;
    std::iota(values.begin(), values.end(), 0);
    radix_sort(lab, keys, values);
  });
  for (std::size_t i = 0; i < keys.size(); ++i) {
    expect(values[i] < keys.size() && keys[i] == unsorted[values[i]]);
    expect(i == 0 || std::pair(keys[i - 1], values[i - 1]) < std::pair(keys[i], values[i]));
  }
  return calls;
}

/// A whole reference would take minutes, so one element of every row is compared.
/// All others count through the sum of their row, which is that row of A times B's row sums.
void check_product(In a, In b, In c, std::size_t m, std::size_t n, std::size_t k) {
  std::vector<double> b_sums(k);
  for (std::size_t i = 0; i < k * n; ++i) b_sums[i / n] += b[i];
  // Far above the rounding that random inputs meet, and a small part of a typical product.
  const double tolerance = 8 * static_cast<double>(k) * std::numeric_limits<float>::epsilon();
  for (std::size_t row = 0; row < m; ++row) {
    const In c_row = c.subspan(row * n, n);
    const std::size_t col = row * 7919 % n;
    double element_error = c_row[col];
    double sum_error = std::accumulate(c_row.begin(), c_row.end(), 0.0);
    for (std::size_t i = 0; i < k; ++i) {
      element_error -= double{a[row * k + i]} * b[i * n + col];
      sum_error -= a[row * k + i] * b_sums[i];
    }
    expect(std::abs(element_error) <= tolerance);
    expect(std::abs(sum_error) <= tolerance * std::sqrt(n));
  }
}

std::vector<Call> measure_sgemm(Lab& lab, std::size_t m, std::size_t n, std::size_t k) {
  const auto a = random_values<float>(m * k, 4);
  const auto b = random_values<float>(k * n, 5);
  std::vector<float> c(m * n, poison);
  auto calls = measure([&] { sgemm(lab, a, b, c, m, n, k); });
  check_product(a, b, c, m, n, k);
  return calls;
}

/// The sizes of `sgemm` are m, n and k. The arrays of the others have SIZE x SIZE elements.
std::vector<Call> measure_linked(Lab& lab, const std::string& function,
                                 const std::vector<std::size_t>& sizes) {
  const std::size_t side = sizes.at(0);
  if (function == "copy" && &copy != nullptr) return measure_copy(lab, side);
  if (function == "transpose" && &transpose != nullptr) return measure_transpose(lab, side);
  if (function == "sum" && &sum != nullptr) return measure_sum(lab, side);
  if (function == "prefix_sum" && &prefix_sum != nullptr) return measure_prefix_sum(lab, side);
  if (function == "radix_sort" && &radix_sort != nullptr) return measure_radix_sort(lab, side);
  if (function == "sgemm" && &sgemm != nullptr) {
    return measure_sgemm(lab, sizes.at(0), sizes.at(1), sizes.at(2));
  }
  throw std::runtime_error("this program cannot time " + function);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 6) {
    throw std::runtime_error(
        "the arguments are cpu|gpu fresh|touched KERNEL.cl|none FUNCTION SIZE...");
  }
  const Found found = first_device(arguments[1] == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
  Lab lab = make_lab(found.device, arguments[3]);
  if (arguments[2] == "touched") toucher = &lab.queue;
  std::vector<std::size_t> sizes;
  for (const std::string& size : std::span(arguments).subspan(5)) sizes.push_back(std::stoul(size));
  const std::vector<Call> calls = measure_linked(lab, arguments[4], sizes);

  std::printf(R"({"name": "%s", "driver": "%s", "platform": %zu, "device": %zu, "calls": )",
              lab.device.getInfo<CL_DEVICE_NAME>().c_str(),
              lab.device.getInfo<CL_DRIVER_VERSION>().c_str(), found.platform_index,
              found.device_index);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    std::printf("%c[%g,%ld]", i ? ',' : '[', calls[i].seconds, calls[i].page_faults);
  }
  std::puts("]}");
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run({arguments, arguments + count});
    return 0;
  } catch (const cl::Error& error) {
    std::fprintf(stderr, "%s failed with %d\n", error.what(), error.err());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 1;
}
