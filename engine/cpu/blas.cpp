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
// NOLINTEND(readability-identifier-naming)

namespace kiln::cpu {
namespace {

// As it loads, OpenBLAS starts a thread for each core unless this variable says otherwise. A device's own pool does the
// threading, so these two functions set the variable just around OpenBLAS's constructor, which is linked after them.
constexpr const char* threadVariable = "OPENBLAS_NUM_THREADS";
const char* usersThreads = nullptr;

[[gnu::constructor(101)]] void forbidBlasThreads() {
  usersThreads = std::getenv(threadVariable);
  setenv(threadVariable, "1", 1);
}

[[gnu::constructor(102)]] void restoreThreadVariable() {
  if (usersThreads)
    setenv(threadVariable, usersThreads, 1);
  else
    unsetenv(threadVariable);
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

}  // namespace kiln::cpu
