#include "support/parallel.h"

#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <vector>

namespace cuvette {
namespace {

// Starting and joining a thread costs about as much as this many operations.
constexpr double kWorkPerThread = 1e6;

thread_local bool inside_parallel_for = false;

// glibc allocates a thread's own variables, and those that exceptions need, at their first use,
// and ends the process if it cannot. So a worker takes them at once, if there is room.
bool claim_thread_storage() {
  void* volatile const room = std::malloc(16384);
  if (room == nullptr) return false;
  std::free(room);
  inside_parallel_for = true;
  return std::current_exception() == nullptr;
}

// Threads live for one call, so none is left to hang in a forked child.
class Job {
 public:
  Job(Runtime& runtime, std::ptrdiff_t tasks, const std::function<void(std::ptrdiff_t)>& body)
      : runtime_(runtime), tasks_(tasks), body_(body) {}

  void run(int threads) {
    std::vector<std::thread> workers = start(threads - 1);
    take_tasks();
    while (!all_finished(workers.size())) guarded([this] { runtime_.checkpoint(); });
    for (std::thread& worker : workers) worker.join();
    if (error_) {
      runtime_.set_cancelled(false);
      std::rethrow_exception(error_);
    }
  }

 private:
  std::vector<std::thread> start(int count) {
    std::vector<std::thread> workers;
    workers.reserve(count);
    for (int i = 0; i < count; ++i) {
      try {
        workers.emplace_back([this] {
          if (claim_thread_storage()) take_tasks();
          const std::lock_guard<std::mutex> lock(mutex_);
          ++finished_;
          changed_.notify_one();
        });
      } catch (const std::exception&) {
        break;  // The system has no thread or memory to spare; those running share the tasks.
      }
    }
    return workers;
  }

  void take_tasks() {
    inside_parallel_for = true;
    guarded([this] {
      for (std::ptrdiff_t task = next_++; task < tasks_; task = next_++) {
        runtime_.checkpoint();
        body_(task);
      }
    });
    inside_parallel_for = false;
  }

  bool all_finished(std::size_t workers) {
    std::unique_lock<std::mutex> lock(mutex_);
    return changed_.wait_for(lock, std::chrono::milliseconds(50),
                             [&] { return finished_ == workers; });
  }

  template <class Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (...) {
      // Cancelled follows from an error that is already stored.
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!error_) error_ = std::current_exception();
      runtime_.set_cancelled(true);
    }
  }

  Runtime& runtime_;
  std::ptrdiff_t tasks_;
  const std::function<void(std::ptrdiff_t)>& body_;
  std::atomic<std::ptrdiff_t> next_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t finished_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void parallel_for(Runtime& runtime, std::ptrdiff_t tasks, double work,
                  const std::function<void(std::ptrdiff_t)>& body) {
  const double threads = std::min(
      {static_cast<double>(runtime.threads()), static_cast<double>(tasks), work / kWorkPerThread});
  if (threads >= 2 && !inside_parallel_for) {
    Job(runtime, tasks, body).run(static_cast<int>(threads));
    return;
  }
  for (std::ptrdiff_t task = 0; task < tasks; ++task) {
    runtime.checkpoint();
    body(task);
  }
}

}  // namespace cuvette
