#pragma once

#include <QString>

#include <functional>

#include "engine/base/random.h"
#include "engine/tensor/array.h"

/// Plain double-precision arrays, for references that share no code with the engine.
namespace kiln::test {

using Index = std::vector<int64_t>;

struct Plain {
  Shape shape;
  std::vector<double> values;

  Plain(Shape size, const std::function<double(const Index&)>& valueAt);
  Plain(Shape size, std::vector<double> given) : shape(std::move(size)), values(std::move(given)) {}
  explicit Plain(const Array& array);

  /// Broadcasts: the index may have more axes, and is ignored on axes of length 1.
  double operator[](const Index& index) const;
};

/// The recurrence of engine/models/linoss/oscillator.h, with a retention and a stiffness for each place of the last
/// axis.
Plain plainOscillate(const Plain& retention, const Plain& stiffness, Plain force);

Array randomArray(const Shape& shape, Random& random, float low = -2, float high = 2);

/// Empty if each value is within `tolerance` of the expected one, relative to the larger of its own size and
/// the typical size. NaN and infinity must be matched exactly. Otherwise it describes the first fault.
QString mismatch(const Array& actual, const Plain& expected, double tolerance);

/// |actual - expected| / |expected|, in the L2 norm.
double relativeError(std::span<const float> actual, const std::vector<double>& expected);

}  // namespace kiln::test

#define VERIFY_CLOSE(actual, expected, tolerance)                            \
  do {                                                                       \
    const QString fault = kiln::test::mismatch(actual, expected, tolerance); \
    QVERIFY2(fault.isEmpty(), qPrintable(fault));                            \
  } while (false)
