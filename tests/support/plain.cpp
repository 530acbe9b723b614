#include "tests/support/plain.h"

#include <cmath>

namespace kiln::test {

Plain::Plain(Shape size, const std::function<double(const Index&)>& valueAt)
    : shape(std::move(size)), values(elementCount(shape)) {
  Index index(shape.size());
  for (double& value : values) {
    value = valueAt(index);
    for (size_t axis = index.size(); axis-- > 0 && ++index[axis] == shape[axis];) index[axis] = 0;
  }
}

Plain::Plain(const Array& array) : shape(array.shape()) {
  if (array.type().dtype == DType::F32)
    values.assign(array.floats().begin(), array.floats().end());
  else
    values.assign(array.ints().begin(), array.ints().end());
}

double Plain::operator[](const Index& index) const {
  const size_t rank = shape.size();
  const int64_t* sizes = shape.data();
  const int64_t* at = index.data() + (index.size() - rank);
  int64_t flat = 0;
  for (size_t axis = 0; axis < rank; ++axis) flat = flat * sizes[axis] + (sizes[axis] == 1 ? 0 : at[axis]);
  return values.at(flat);
}

Plain plainOscillate(const Plain& retention, const Plain& stiffness, Plain force) {
  const size_t lanes = force.values.size() / force.shape[0];
  for (size_t lane = 0; lane < lanes; ++lane) {
    double v = 0;
    double y = 0;
    for (size_t at = lane; at < force.values.size(); at += lanes) {
      v = retention.values[lane % retention.values.size()] * v - stiffness.values[lane % stiffness.values.size()] * y +
          force.values[at];
      force.values[at] = y += v;
    }
  }
  return force;
}

Array randomArray(const Shape& shape, Random& random, float low, float high) {
  Array array({DType::F32, shape});
  for (float& value : array.floats()) value = random.uniform(low, high);
  return array;
}

QString mismatch(const Array& actual, const Plain& expected, double tolerance) {
  if (actual.shape() != expected.shape)
    return QString::fromStdString("shape " + toString(actual.shape()) + " is not " + toString(expected.shape));
  double typical = 0;
  for (const double value : expected.values) typical += std::isfinite(value) ? std::min(std::abs(value), 1e3) : 0;
  typical /= static_cast<double>(std::max<size_t>(1, expected.values.size()));
  const std::vector<double> got = Plain(actual).values;
  for (size_t i = 0; i < got.size(); ++i) {
    const double wanted =
        actual.type().dtype == DType::F32 ? static_cast<float>(expected.values[i]) : expected.values[i];
    const bool close =
        std::isfinite(wanted) && std::abs(got[i] - wanted) <= tolerance * std::max(std::abs(wanted), typical);
    if (!close && got[i] != wanted && !(std::isnan(wanted) && std::isnan(got[i]))) {
      return QStringLiteral("element %1 is %2, not %3").arg(i).arg(got[i], 0, 'g', 9).arg(wanted, 0, 'g', 9);
    }
  }
  return {};
}

double relativeError(std::span<const float> actual, const std::vector<double>& expected) {
  double error = actual.size() == expected.size() ? 0 : std::nan("");
  double size = 0;
  for (size_t i = 0; i < std::min(actual.size(), expected.size()); ++i) {
    error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    size += expected[i] * expected[i];
  }
  return std::sqrt(error / size);
}

}  // namespace kiln::test
