// OpenBLAS behind the function of the exercise `sgemm`. It works on the host's arrays in place.
#include <cblas.h>
#include <sched.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string_view>

#include "peer.hpp"

namespace {

/// Where POCL keeps each of its threads on one core, OpenBLAS does the same.
void pin_like_pocl() {
  const char* const setting = std::getenv("POCL_AFFINITY");
  if (setting == nullptr || std::string_view(setting) != "1") return;
  for (int thread = 0; thread < openblas_get_num_threads(); ++thread) {
    cpu_set_t cores{};
    CPU_SET(thread, &cores);
    if (openblas_setaffinity(thread, sizeof(cores), &cores) != 0) {
      throw std::runtime_error("a thread of OpenBLAS cannot be pinned; try POCL_AFFINITY=0");
    }
  }
}

}  // namespace

void sgemm(cltutor::Lab& /*lab*/, std::span<const float> a, std::span<const float> b,
           std::span<float> c, std::size_t m, std::size_t n, std::size_t k) {
  static std::once_flag pinned;
  std::call_once(pinned, pin_like_pocl);
  const auto start = std::chrono::steady_clock::now();
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), k, b.data(), n, 0,
              c.data(), n);
  count_seconds(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
