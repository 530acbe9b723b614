#pragma once

#include "engine/tensor/ops.h"
#include "tests/support/plain.h"

namespace kiln::test {

/// How to draw one input.
struct Operand {
  Shape shape;
  float low = -2;
  float high = 2;
  DType dtype = DType::F32;
  std::vector<float> fixed{};  ///< If given, these values instead, repeated as needed.
};

using Tensors = const std::vector<Tensor>&;
using Plains = const std::vector<Plain>&;

struct OpCase {
  std::string name;
  std::vector<Operand> operands;
  std::function<Tensor(Tensors)> build;
  std::function<Plain(Plains)> reference;
  bool differentiable = true;
  double tolerance = 1e-5;
};

/// The one table that every op, on every back end, is checked against.
const std::vector<OpCase>& opCases();

void addElementwiseCases(std::vector<OpCase>& cases);
void addLayoutCases(std::vector<OpCase>& cases);
void addPictureCases(std::vector<OpCase>& cases);
void addGateTreeCases(std::vector<OpCase>& cases);
void addReductionCases(std::vector<OpCase>& cases);
void addTransformCases(std::vector<OpCase>& cases);

inline Operand integers(Shape shape, float low, float high) { return {std::move(shape), low, high, DType::I32}; }
inline Operand exactly(Shape shape, std::vector<float> values) {
  return {std::move(shape), 0, 0, DType::F32, std::move(values)};
}

/// The index with one coordinate replaced.
inline Index with(Index index, int axis, int64_t value) {
  index[axis] = value;
  return index;
}

}  // namespace kiln::test
