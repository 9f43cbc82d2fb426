// OpenBLAS behind the function of the exercise `sgemm`. It works on the host's arrays in place.
#include <cblas.h>

#include <chrono>
#include <span>

#include "peer.hpp"

void sgemm(cltutor::Lab& /*lab*/, std::span<const float> a, std::span<const float> b,
           std::span<float> c, std::size_t m, std::size_t n, std::size_t k) {
  const auto start = std::chrono::steady_clock::now();
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), k, b.data(), n, 0,
              c.data(), n);
  count_seconds(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
