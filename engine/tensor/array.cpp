#include "engine/tensor/array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "engine/base/error.h"

namespace kiln {

int64_t elementCount(const Shape& shape) {
  constexpr int64_t limit = std::numeric_limits<int32_t>::max();
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0) throw Error(fmt::format("shape {} has a negative size", toString(shape)));
    count = std::min(count * std::min(size, limit + 1), limit + 1);
  }
  if (count > limit) throw Error(fmt::format("shape {} has more than {} elements", toString(shape), limit));
  return count;
}

Shape denseStrides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

std::string toString(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::string toString(const TensorType& type) {
  return (type.dtype == DType::F32 ? "f32" : "i32") + toString(type.shape);
}

Array::Array(const TensorType& type)
    : Array(type, type.dtype == DType::F32 ? Values(std::vector<float>(type.size()))
                                           : Values(std::vector<int32_t>(type.size()))) {}

Array::Array(Shape shape, std::vector<float> values)
    : Array(TensorType{DType::F32, std::move(shape)}, Values(std::move(values))) {}

Array Array::ofInts(Shape shape, std::vector<int32_t> values) {
  return {TensorType{DType::I32, std::move(shape)}, Values(std::move(values))};
}

Array::Array(TensorType type, Values values) : type_(std::move(type)), values_(std::move(values)) {
  if (size() != type_.size()) throw Error(fmt::format("Array: {} values do not fill {}", size(), toString(type_)));
}

void Array::require(DType dtype) const {
  if (type_.dtype != dtype) {
    throw Error(fmt::format("Array: {} does not hold {}", toString(type_), dtype == DType::F32 ? "floats" : "ints"));
  }
}

std::span<float> Array::floats() {
  require(DType::F32);
  return std::get<0>(values_);
}

std::span<const float> Array::floats() const {
  require(DType::F32);
  return std::get<0>(values_);
}

std::span<int32_t> Array::ints() {
  require(DType::I32);
  return std::get<1>(values_);
}

std::span<const int32_t> Array::ints() const {
  require(DType::I32);
  return std::get<1>(values_);
}

std::span<std::byte> Array::bytes() {
  return std::visit([](auto& values) { return std::as_writable_bytes(std::span(values)); }, values_);
}

std::span<const std::byte> Array::bytes() const {
  return std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, values_);
}

double Array::at(int64_t index) const {
  if (index < 0 || index >= size()) throw Error(fmt::format("Array: {} has no element {}", toString(type_), index));
  return std::visit([&](const auto& values) { return static_cast<double>(values[index]); }, values_);
}

double Array::item() const {
  if (size() != 1) throw Error(fmt::format("Array: {} is not a single value", toString(type_)));
  return at(0);
}

}  // namespace kiln
