#include "linalg/simd.h"

#include <algorithm>
#include <atomic>

namespace cuvette {
namespace {

std::atomic<SimdLevel>& level_in_force() {
  static std::atomic<SimdLevel> level{best_simd_level()};
  return level;
}

}  // namespace

SimdLevel best_simd_level() {
#if CUVETTE_WIDE_SIMD
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return SimdLevel::kBaseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return avx512 ? SimdLevel::kAvx512 : SimdLevel::kAvx2;
#else
  return SimdLevel::kBaseline;
#endif
}

SimdLevel simd_level() { return level_in_force().load(std::memory_order_relaxed); }

void set_simd_level(SimdLevel level) { level_in_force() = std::min(level, best_simd_level()); }

}  // namespace cuvette
