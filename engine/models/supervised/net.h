#pragma once

#include <optional>

#include "engine/compile/device.h"
#include "engine/data/dataset.h"
#include "engine/gates/gate_graph.h"
#include "engine/nn/modules.h"
#include "engine/train/probes.h"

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

  /// Throws InputError if values from this file, which the device now holds, make no sound net.
  virtual void checkLoaded(Device& /*device*/, const std::string& /*source*/) const {}

  [[nodiscard]] virtual bool hasGates() const { return false; }
  [[nodiscard]] virtual GateGraph gates(Device& /*device*/) const { return GateGraph(); }

  using Plotter = std::function<std::shared_ptr<const PlotProbe>()>;
  /// What makes its plots from the values on the device; empty if it has none.
  [[nodiscard]] virtual Plotter plotter(Device& /*device*/, const data::Cases& /*encoded*/) const { return {}; }
};

}  // namespace kiln::supervised
