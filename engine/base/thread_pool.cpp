#include "engine/base/thread_pool.h"

#include <sched.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/numbers.h"

#ifdef __SSE2__
#include <xmmintrin.h>

#include "engine/base/stopwatch.h"
#include "engine/base/system.h"
#include "engine/base/text.h"
#endif

namespace kiln {
namespace {

/// Kernels follow each other within microseconds, and waking a sleeper takes tens of them.
constexpr double spinSeconds = 300e-6;

/// One turn of a busy wait. Yielding now and then lets the awaited thread run when cores are short.
void relax(int turn) {
#ifdef __SSE2__
  _mm_pause();
#endif
  if (turn % 64 == 63) std::this_thread::yield();
}

}  // namespace

int availableCores() {
  int64_t cores = std::max(1U, std::thread::hardware_concurrency());
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  // Slurm binds a job to its cores only where it is set up to, but always says how many they are.
  for (const char* variable : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const int64_t given = parseInteger(environmentVariable(variable)).value_or(0);
    if (given > 0) cores = std::min(cores, given);
  }
  return static_cast<int>(cores);
}

#ifdef __SSE2__
FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
  constexpr uint32_t flushResultsAndInputs = 0x8040;
  _mm_setcsr(saved_ | flushResultsAndInputs);
}
FlushDenormals::~FlushDenormals() { _mm_setcsr(saved_); }
#else
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;
#endif

ThreadPool::ThreadPool(int threads) : shares_(std::max(threads, 1)) {
  try {
    for (int worker = 1; worker < threads; ++worker) helpers_.emplace_back([this, worker] { serve(worker); });
  } catch (const std::system_error& error) {
    dismissHelpers();
    throw Error("cannot start " + std::to_string(threads) + " threads: " + error.what());
  }
}

ThreadPool::~ThreadPool() { dismissHelpers(); }

void ThreadPool::dismissHelpers() {
  quitting_ = true;
  ++generation_;
  generation_.notify_all();
}

void ThreadPool::run(int64_t tasks, const void* context, Call call) {
  if (tasks <= 1 || helpers_.empty()) {
    for (int64_t task = 0; task < tasks; ++task) call(context, task, 0);
    return;
  }
  context_ = context;
  call_ = call;
  for (int worker = 0; worker < threads(); ++worker) {
    shares_[worker].next.store(ceilDiv(tasks * worker, threads()), std::memory_order_relaxed);
    shares_[worker].end = ceilDiv(tasks * (worker + 1), threads());
  }
  open_ = true;
  ++generation_;
  generation_.notify_all();
  drain(0);
  // A helper announces itself before it looks at `open_`, so none can enter once both are clear.
  open_ = false;
  for (int turn = 0; helping_ != 0; ++turn) relax(turn);
}

int64_t ThreadPool::drain(int worker) {
  int64_t done = 0;
  for (int offset = 0; offset < threads(); ++offset) {
    Share& share = shares_[(worker + offset) % threads()];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const int64_t task = share.next.fetch_add(1, std::memory_order_relaxed);
      if (task >= share.end) break;
      call_(context_, task, worker);
      ++done;
    }
  }
  return done;
}

void ThreadPool::serve(int worker) {
  const FlushDenormals flush;
  for (uint32_t seen = 0; !quitting_;) {
    const Stopwatch idle;
    for (int turn = 0; generation_ == seen; ++turn) {
      relax(turn);
      if (turn % 64 == 0 && idle.seconds() > spinSeconds) generation_.wait(seen);
    }
    seen = generation_;
    ++helping_;
    if (open_) helpedTasks_ += drain(worker);
    --helping_;
  }
}

}  // namespace kiln
