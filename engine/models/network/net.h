#pragma once

#include "engine/data/schema.h"
#include "engine/models/network/gates/layer.h"
#include "engine/models/network/plan.h"
#include "engine/models/supervised/net.h"

namespace kiln::network {

/// Added to the variance in a layer norm or a batch norm.
inline constexpr double normEpsilon = 1e-5;

/// Whether such a network is made of gates alone.
bool isCircuit(const Settings& settings);

/// A stack of layers. It sees all steps of a series side by side.
class Net final : public supervised::Net {
 public:
  /// A layer, which is one of a module on [batch, values] and gates on a batch in tiles.
  struct Stage {
    PlannedLayer plan;
    std::shared_ptr<const Module> module{};
    std::optional<GateLayer> gates{};
  };

  /// Throws InputError if the layers do not suit the data.
  Net(const Settings& settings, const data::Schema& schema, Random& random);

  Tensor operator()(const supervised::Feed& feed, Pass& pass) const override;
  void visit(const Module::Visitor& visitor) const override;
  void finishLoading(Device& device, const std::string& source) const override;
  [[nodiscard]] bool hasGates() const override;
  [[nodiscard]] GateGraph gates(Device& device) const override;
  [[nodiscard]] std::shared_ptr<const SheetProbe> sheets(Device& device, const data::Schema& schema) const override;
  [[nodiscard]] Rewirer rewirer(Device& device, const supervised::MomentsOf& momentsOf,
                                const RandomKey& key) const override;

  /// With the linear layer to the outputs, if it has one.
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  /// All its layers of gates, unrolled.
  [[nodiscard]] std::vector<HardLayer> hardLayers(Device& device) const;

 private:
  [[nodiscard]] Tensor runGates(const Stage& stage, const Tensor& tiles, const Tensor& progress,
                                const Pass& pass) const;
  [[nodiscard]] bool sumsGroups(const Stage& stage) const;

  Settings settings_;
  std::vector<Stage> stages_;
};

}  // namespace kiln::network
