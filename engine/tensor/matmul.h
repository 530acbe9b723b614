#pragma once

#include "engine/tensor/tensor.h"

namespace kiln {

/// A batch of products of [rows, depth] by [depth, columns] matrices, either of which may be stored transposed.
/// Both inputs have the same leading axes.
class Matmul final : public Op {
 public:
  struct Sizes {
    int64_t batch, rows, depth, columns;
  };

  Matmul(bool transposeLeft, bool transposeRight) : transposeLeft_(transposeLeft), transposeRight_(transposeRight) {}

  [[nodiscard]] bool transposeLeft() const { return transposeLeft_; }
  [[nodiscard]] bool transposeRight() const { return transposeRight_; }
  [[nodiscard]] Sizes sizes(const Shape& left, const Shape& right) const;

  [[nodiscard]] std::string name() const override { return "matmul"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  bool transposeLeft_;
  bool transposeRight_;
};

}  // namespace kiln
