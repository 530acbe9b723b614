#pragma once

#include <algorithm>
#include <chrono>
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

/// The upper median of values, of which there must be at least one.
inline double median(std::vector<double> values) {
  const auto middle = values.begin() + countOf(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  void restart() { start_ = Clock::now(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace kiln
