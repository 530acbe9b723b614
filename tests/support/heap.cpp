#include "tests/support/heap.h"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<int64_t> allocations = 0;
}

int64_t kiln::test::heapAllocations() { return allocations; }

void* operator new(size_t bytes) {
  allocations.fetch_add(1, std::memory_order_relaxed);  // Any ordering here would hide races from ThreadSanitizer.
  if (void* memory = std::malloc(bytes == 0 ? 1 : bytes)) return memory;
  throw std::bad_alloc();
}

// AddressSanitizer brings its own form of this one, which would not match the `delete` below.
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  allocations.fetch_add(1, std::memory_order_relaxed);
  return std::malloc(bytes == 0 ? 1 : bytes);
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
