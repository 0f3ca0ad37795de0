#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cuvette {

// For a large array that is not yet written. On small pages, the faults of the first write cost
// more than most arithmetic, and strided reads miss the address cache. Only a hint.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  if (bytes < 2 * kHugePage) return;
  const std::size_t skipped = kHugePage - reinterpret_cast<std::uintptr_t>(start) % kHugePage;
  madvise(static_cast<char*>(start) + skipped, (bytes - skipped) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
#endif
}

}  // namespace cuvette
