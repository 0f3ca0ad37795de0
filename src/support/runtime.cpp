#include "support/runtime.h"

#include <algorithm>
#include <utility>

namespace cuvette {

Runtime::Runtime(int threads, Poll poll)
    : threads_(std::max(threads, 1)),
      poll_(std::move(poll)),
      host_(std::this_thread::get_id()),
      last_poll_(Clock::now()) {}

void Runtime::checkpoint() {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  if (!poll_ || std::this_thread::get_id() != host_) return;
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < std::chrono::milliseconds(100)) return;
  last_poll_ = now;
  const double expected = static_cast<double>(expected_);
  poll_(expected > 0 ? std::min(1.0, static_cast<double>(done_) / expected) : 0.0);
}

void Runtime::advance(std::int64_t units) {
  done_ += units;
  checkpoint();
}

}  // namespace cuvette
