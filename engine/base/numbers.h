#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace kiln {

constexpr int64_t ceilDiv(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }
constexpr int64_t roundUp(int64_t count, int64_t multiple) { return ceilDiv(count, multiple) * multiple; }

/// The size of a container that is known to be small, as an int.
template <class Container>
constexpr int countOf(const Container& items) {
  return static_cast<int>(items.size());
}

/// There must be at least one value.
inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace kiln
