#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace kiln {

constexpr int64_t ceilDiv(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }
constexpr int64_t roundUp(int64_t count, int64_t multiple) { return ceilDiv(count, multiple) * multiple; }

/// The size of a container that is known to be small, as an int.
template <class Container>
constexpr int countOf(const Container& items) {
  return static_cast<int>(items.size());
}

/// Finds what to subtract from some numbers before they are stored as floats, which have 24 bits: a wave of 0.4 about
/// 10,000,000 would be rounded away.
class OriginFinder {
 public:
  /// NaN is passed over.
  void see(double value) {
    least_ = std::fmin(least_, value);
    most_ = std::fmax(most_, value);
  }
  /// The least value where the distance from 0 would cost more than 8 bits, and otherwise 0.
  [[nodiscard]] double origin() const {
    return most_ > least_ && std::abs(least_) > 256 * (most_ - least_) ? least_ : 0;
  }

 private:
  double least_ = std::numeric_limits<double>::quiet_NaN();
  double most_ = std::numeric_limits<double>::quiet_NaN();
};

inline double originOf(const std::vector<double>& values) {
  OriginFinder finder;
  for (const double value : values) finder.see(value);
  return finder.origin();
}

/// There must be at least one value.
inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace kiln
