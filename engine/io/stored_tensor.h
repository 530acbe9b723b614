#pragma once

#include <string>

#include "engine/tensor/array.h"

namespace kiln {

/// A tensor as a file holds it: little-endian and row-major.
struct StoredTensor {
  std::string dtype;  ///< As safetensors names it, such as "F32" or "U8".
  Shape shape;
  std::string bytes;

  static StoredTensor of(const Array& array);
  /// An array of whole numbers from 0 to 255, as U8.
  static StoredTensor ofBytes(const Array& array);
  /// 0 for a type that Kiln cannot convert.
  static int elementBytes(const std::string& dtype);

  /// Converts the values. Throws Error if the type is unknown, or a value has no equal among the integers asked for.
  [[nodiscard]] Array to(DType wanted) const;
  /// Throws Error if the type is unknown.
  [[nodiscard]] std::vector<double> toDoubles() const;
};

}  // namespace kiln
