#pragma once

#include <optional>

#include "engine/nn/modules.h"

/// What the models that learn from data have in common.
namespace kiln::supervised {

/// A batch of encoded cases. Shorter ones are padded with zeros at the end.
struct Feed {
  Tensor values;               ///< [steps, batch, features]
  std::optional<Tensor> mask;  ///< [steps, batch, 1], 0 at padding; absent if there is none.
};

class Net {
 public:
  virtual ~Net() = default;
  /// [batch, outputs]: the logits of classes, or scaled numbers.
  virtual Tensor operator()(const Feed& feed, Pass& pass) const = 0;
  virtual void visit(const Module::Visitor& visitor) const = 0;
};

}  // namespace kiln::supervised
