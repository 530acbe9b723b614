#pragma once

#include <optional>

#include "engine/compile/device.h"
#include "engine/data/dataset.h"
#include "engine/data/schema.h"
#include "engine/gates/gate_graph.h"
#include "engine/nn/modules.h"
#include "engine/train/probes.h"

/// What the models that learn from data have in common.
namespace kiln::supervised {

/// A batch of encoded cases. Shorter ones are padded with zeros at the end.
struct Feed {
  Tensor values;                  ///< [steps, batch, features]
  std::optional<Tensor> mask;     ///< [steps, batch, 1], 0 at padding; absent if there is none.
  std::optional<Tensor> tiles{};  ///< The same values in tiles, if that is how they come.
  Tensor progress = 0.0;          ///< The share of the iterations that is done.
};

/// What Adam remembers of a parameter's gradients.
struct Moments {
  Variable mean;
  Variable square;
};
using MomentsOf = std::function<Moments(const Variable& parameter)>;

class Net {
 public:
  virtual ~Net() = default;
  /// [batch, outputs]: the logits of classes, or scaled numbers.
  virtual Tensor operator()(const Feed& feed, Pass& pass) const = 0;
  virtual void visit(const Module::Visitor& visitor) const = 0;

  /// The device now holds the values from this file. Throws InputError if they make no sound net.
  virtual void finishLoading(Device& /*device*/, const std::string& /*source*/) const {}

  [[nodiscard]] virtual bool hasGates() const { return false; }
  [[nodiscard]] virtual GateGraph gates(Device& /*device*/) const { return GateGraph(); }

  [[nodiscard]] virtual std::shared_ptr<const SheetProbe> sheets(Device& /*device*/,
                                                                 const data::Schema& /*schema*/) const {
    return nullptr;
  }

  using Rewirer = std::function<void(int iteration, double progress)>;
  /// What changes its structure after a step; empty if nothing does. The net and the device must outlive it.
  [[nodiscard]] virtual Rewirer rewirer(Device& /*device*/, const MomentsOf& /*momentsOf*/,
                                        const RandomKey& /*key*/) const {
    return {};
  }

  using Plotter = std::function<std::shared_ptr<const PlotProbe>()>;
  /// What makes its plots from the values on the device; empty if it has none.
  [[nodiscard]] virtual Plotter plotter(Device& /*device*/, const data::Cases& /*encoded*/) const { return {}; }
};

}  // namespace kiln::supervised
