#include "engine/nn/losses.h"

#include "engine/tensor/graph.h"

namespace kiln {
namespace {

Tensor reduced(const Tensor& losses, Reduction reduction) {
  if (reduction == Reduction::None) return losses;
  return reduction == Reduction::Mean ? mean(losses) : sum(losses);
}

}  // namespace

Tensor squaredError(const Tensor& prediction, const Tensor& target, Reduction reduction) {
  if (prediction.shape() != target.shape()) failOp("squaredError", {prediction, target}, "the shapes differ");
  return reduced(square(prediction - target), reduction);
}

Tensor crossEntropy(const Tensor& logits, const Tensor& target, Reduction reduction) {
  const bool labels = target.dtype() == DType::I32;
  if (logits.rank() == 0 ||
      (labels ? Shape(logits.shape().begin(), logits.shape().end() - 1) : logits.shape()) != target.shape()) {
    failOp("crossEntropy", {logits, target},
           "needs one integer label, or one probability for each class, for each row");
  }
  const Tensor weights = labels ? oneHot(target, logits.size(-1)) : target;
  // A class that is masked out with a logit of -infinity must add 0, not NaN.
  const Tensor losses = -sum(where(weights, weights * logSoftmax(logits), 0), -1);
  if (!labels) return reduced(losses, reduction);
  // Looking the labels up makes a bad one throw, instead of silently costing nothing.
  return reduced(losses * gather(ones({logits.size(-1)}), where(target < 0, logits.size(-1), target)), reduction);
}

}  // namespace kiln
