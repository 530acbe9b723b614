#pragma once

#include "engine/compile/device.h"
#include "engine/nn/optimizers.h"

namespace kiln::neural_ca {

/// Adam for one matrix, in the principal axes of its gradient's rows and columns (SOAP; Vyas and others, 2024).
/// A cell's inputs are far from independent, and plain Adam crawls along most of their directions.
class Soap {
 public:
  /// Without `rotates`, it is plain Adam.
  Soap(Variable matrix, const AdamOptions& options, bool rotates);

  /// `count` is the number of this step, from 1.
  [[nodiscard]] std::vector<Update> step(const Tensor& gradient, const Tensor& rate, const Tensor& weightDecay,
                                         const Tensor& count) const;
  /// Finds the axes anew, on the host.
  void refreshAxes(Device& device) const;
  [[nodiscard]] std::vector<Optimizer::Named> state() const;

 private:
  struct Side {
    explicit Side(int64_t size);

    Variable covariance;
    Variable axes;  ///< As columns, in the order of their variances.
  };

  Variable matrix_;
  AdamOptions options_;
  Variable mean_;
  Variable square_;          // In the axes.
  std::vector<Side> sides_;  // Rows and columns, or none.
};

}  // namespace kiln::neural_ca
