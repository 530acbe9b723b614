#include "engine/cpu/blas.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/memory.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* blas_memory_alloc(int position);
extern "C" void blas_memory_free(void* buffer);
extern "C" void gotoblas_init();
extern "C" void openblas_set_num_threads(int threads);
// NOLINTEND(readability-identifier-naming)

namespace kiln::cpu {
namespace {

// OpenBLAS starts a thread for each core unless this variable says otherwise. A device's own pool does the threading,
// so this starts OpenBLAS ahead of its own constructor, which then does nothing.
[[gnu::constructor(101)]] void startBlasWithoutThreads() {
  constexpr const char* variable = "OPENBLAS_NUM_THREADS";
  const char* usersThreads = std::getenv(variable);
  setenv(variable, "1", 1);
  gotoblas_init();
  openblas_set_num_threads(1);
  if (usersThreads)
    setenv(variable, usersThreads, 1);
  else
    unsetenv(variable);
}

std::mutex buffersMutex;
int claimedBuffers = 0;
int mappedBuffers = 0;

/// The buffers of one thread's pools, which another thread may have once it has ended.
struct Claim {
  ~Claim() {
    const std::scoped_lock lock(buffersMutex);
    claimedBuffers -= buffers;
  }
  int buffers = 0;
};

}  // namespace

void reserveBlasBuffers(int threads) {
  constexpr double bufferBytes = 129 << 20;
  thread_local Claim claim;
  const std::scoped_lock lock(buffersMutex);
  if (threads <= claim.buffers) return;
  const int wanted = claimedBuffers - claim.buffers + threads;
  const int64_t left = addressSpaceLeft();
  const double bytes = bufferBytes * (wanted - mappedBuffers);
  if (bytes > static_cast<double>(left))
    throw Error(memoryShortage("matrix products", bytes, left) + "; use fewer threads, or raise ulimit -v");
  // Without a limit they can as well be mapped when they are first needed.
  if (left < physicalMemoryBytes() && wanted > mappedBuffers) {
    std::vector<void*> buffers(wanted);
    std::ranges::generate(buffers, [] { return blas_memory_alloc(0); });
    std::ranges::for_each(buffers, blas_memory_free);
    mappedBuffers = wanted;
  }
  claimedBuffers = wanted;
  claim.buffers = threads;
}

void keepBlasOnThisThread() {
  thread_local bool limited = false;
  if (limited) return;
  const std::scoped_lock lock(buffersMutex);
  openblas_set_num_threads(1);
  limited = true;
}

}  // namespace kiln::cpu
