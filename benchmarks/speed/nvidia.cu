// cuBLAS and CUB behind the functions of the exercises `sgemm`, `prefix-sum` and `radix-sort`.
// Like the solutions, each call makes its buffers and fills them. Only the library's work is timed.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>

#include <cstdint>
#include <span>
#include <stdexcept>

#include "peer.hpp"

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count) { check(cudaMalloc(&data_, count * sizeof(T))); }
  explicit DeviceArray(std::span<const T> from) : DeviceArray(from.size()) {
    check(cudaMemcpy(data_, from.data(), from.size_bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }

 private:
  T* data_ = nullptr;
};

template <typename T>
void download(const T* from, std::span<T> to) {
  check(cudaMemcpy(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost));
}

__global__ void idle(long long cycles) {
  const long long end = clock64() + cycles;
  while (clock64() < end) continue;
}

/// The device idles until all is enqueued, so that the library's work on the host does not count.
void time_on_device(const auto& enqueue) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  idle<<<1, 1>>>(2'000'000);
  check(cudaEventRecord(start));
  check(enqueue());
  check(cudaEventRecord(end));
  check(cudaEventSynchronize(end));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, end));
  count_seconds(1e-3 * milliseconds);
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
}

/// A function of CUB is called twice: without scratch memory, it only says how much it needs.
void time_cub(const auto& enqueue) {
  std::size_t bytes = 0;
  check(enqueue(nullptr, bytes));
  const DeviceArray<std::byte> scratch(bytes);
  time_on_device([&] { return enqueue(scratch.data(), bytes); });
}

cublasHandle_t make_cublas() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));  // Single precision, without TF32.
  return handle;
}

}  // namespace

void sgemm(cltutor::Lab&, std::span<const float> a, std::span<const float> b, std::span<float> c,
           std::size_t m, std::size_t n, std::size_t k) {
  static const cublasHandle_t cublas = make_cublas();
  const DeviceArray<float> a_array(a);
  const DeviceArray<float> b_array(b);
  const DeviceArray<float> c_array(c.size());
  const float one = 1;
  const float zero = 0;
  // cuBLAS is column-major, so it sees every matrix transposed, and the factors change places.
  time_on_device([&] {
    return cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b_array.data(), n,
                       a_array.data(), k, &zero, c_array.data(), n);
  });
  download(c_array.data(), c);
}

void prefix_sum(cltutor::Lab&, std::span<const std::uint32_t> values,
                std::span<std::uint32_t> sums) {
  const DeviceArray<std::uint32_t> in(values);
  const DeviceArray<std::uint32_t> out(values.size());
  const int count = values.size();
  time_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.data(), out.data(), count);
  });
  download(out.data(), sums);
}

void radix_sort(cltutor::Lab&, std::span<std::uint32_t> keys, std::span<std::uint32_t> values) {
  const DeviceArray<std::uint32_t> keys_in(keys);
  const DeviceArray<std::uint32_t> values_in(values);
  const DeviceArray<std::uint32_t> keys_out(keys.size());
  const DeviceArray<std::uint32_t> values_out(keys.size());
  cub::DoubleBuffer<std::uint32_t> both_keys(keys_in.data(), keys_out.data());
  cub::DoubleBuffer<std::uint32_t> both_values(values_in.data(), values_out.data());
  const int count = keys.size();
  time_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count);
  });
  download(both_keys.Current(), keys);
  download(both_values.Current(), values);
}
