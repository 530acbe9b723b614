#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

namespace kiln {

/// The number of cores that this process may run on, and within a Slurm job no more than it was given.
int availableCores();

/// Makes this thread treat denormal floats as zero while it lives. They cost some processors 100 cycles an
/// operation, and GPUs flush them too.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  uint32_t saved_ = 0;
};

/// Runs loops on several threads, the caller being one of them. It allocates nothing after construction.
/// One thread at a time may use a pool.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const { return static_cast<int>(shares_.size()); }
  /// How many tasks ran on threads other than the caller's.
  [[nodiscard]] int64_t helpedTasks() const { return helpedTasks_; }

  /// Calls `body(task, worker)` for every task in [0, tasks) and waits. `worker` is below `threads()` and serves to
  /// index scratch memory; results must not depend on it. The body must not throw.
  template <class Body>
  void forEach(int64_t tasks, const Body& body) {
    run(tasks, &body,
        [](const void* context, int64_t task, int worker) { (*static_cast<const Body*>(context))(task, worker); });
  }

 private:
  using Call = void (*)(const void* context, int64_t task, int worker);

  /// Each worker starts on the same share of every loop, which keeps its cache warm, and then helps the others.
  struct alignas(64) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  void run(int64_t tasks, const void* context, Call call);
  int64_t drain(int worker);
  void serve(int worker);
  void dismissHelpers();

  std::vector<Share> shares_;
  const void* context_ = nullptr;
  Call call_ = nullptr;
  alignas(64) std::atomic<uint32_t> generation_ = 0;
  std::atomic<bool> open_ = false;
  std::atomic<bool> quitting_ = false;
  alignas(64) std::atomic<int> helping_ = 0;
  std::atomic<int64_t> helpedTasks_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace kiln
