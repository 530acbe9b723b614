#pragma once

#include <cstdint>

namespace kiln::test {

/// How often this program has called operator new.
int64_t heapAllocations();

}  // namespace kiln::test
