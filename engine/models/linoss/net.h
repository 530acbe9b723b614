#pragma once

#include "engine/data/schema.h"
#include "engine/models/linoss/layer.h"
#include "engine/models/supervised/net.h"

namespace kiln::linoss {

/// Added to the variance in a block's norm.
inline constexpr double normEpsilon = 1e-5;

/// A linear encoder, residual blocks of oscillators, and a linear head on the mean over time or, for a forecast, on the
/// last step.
class Net final : public supervised::Net {
 public:
  Net(const Settings& settings, const data::Schema& schema, Random& random);

  Tensor operator()(const supervised::Feed& feed, Pass& pass) const override;
  void visit(const Module::Visitor& visitor) const override;
  [[nodiscard]] Plotter plotter(Device& device, const data::Cases& encoded) const override;
  [[nodiscard]] std::vector<Layer::Discrete> systems() const;

 private:
  struct Block {
    Variable mean;  ///< Running statistics of its norm, which has no scale or shift.
    Variable variance;
    Layer layer;
    Glu glu;
  };

  Settings settings_;
  int length_;
  bool forecasts_;
  Linear encoder_;
  std::vector<Block> blocks_;
  Linear head_;
};

}  // namespace kiln::linoss
