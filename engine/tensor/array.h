#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kiln {

/// Every element is four bytes. Truth values are I32 zeros and ones; complex numbers are a last axis of two F32.
enum class DType : uint8_t { F32, I32 };

using Shape = std::vector<int64_t>;

/// Throws if a size is negative or the count does not fit in 31 bits.
int64_t elementCount(const Shape& shape);
/// The strides of a dense row-major array, in elements.
Shape denseStrides(const Shape& shape);
std::string toString(const Shape& shape);

struct TensorType {
  DType dtype = DType::F32;
  Shape shape;

  [[nodiscard]] int64_t size() const { return elementCount(shape); }
  [[nodiscard]] int64_t bytes() const { return 4 * size(); }
  bool operator==(const TensorType&) const = default;
};

/// Such as "f32[2, 3]".
std::string toString(const TensorType& type);

/// Dense row-major values in host memory.
class Array {
 public:
  /// Zeros.
  explicit Array(const TensorType& type = {DType::F32, {0}});
  Array(Shape shape, std::vector<float> values);
  static Array ofInts(Shape shape, std::vector<int32_t> values);
  static Array scalar(double value) { return {{}, {static_cast<float>(value)}}; }

  [[nodiscard]] const TensorType& type() const { return type_; }
  [[nodiscard]] const Shape& shape() const { return type_.shape; }
  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(bytes().size() / 4); }

  /// These throw if the array holds the other type.
  [[nodiscard]] std::span<float> floats();
  [[nodiscard]] std::span<const float> floats() const;
  [[nodiscard]] std::span<int32_t> ints();
  [[nodiscard]] std::span<const int32_t> ints() const;

  [[nodiscard]] std::span<std::byte> bytes();
  [[nodiscard]] std::span<const std::byte> bytes() const;

  /// The element at a flat index, of either type.
  [[nodiscard]] double at(int64_t index) const;
  /// The only element.
  [[nodiscard]] double item() const;

  bool operator==(const Array&) const = default;

 private:
  using Values = std::variant<std::vector<float>, std::vector<int32_t>>;
  Array(TensorType type, Values values);
  void require(DType dtype) const;

  TensorType type_;
  Values values_;
};

}  // namespace kiln
