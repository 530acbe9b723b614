#pragma once

#include "engine/data/schema.h"
#include "engine/models/network/settings.h"
#include "engine/models/supervised/net.h"
#include "engine/nn/gates.h"

namespace kiln::network {

/// Added to the variance in a layer norm or a batch norm.
inline constexpr double normEpsilon = 1e-5;

/// A stack of layers. It sees all steps of a series side by side.
class Net final : public supervised::Net {
 public:
  /// Throws InputError if the layers do not suit the data.
  Net(const Settings& settings, const data::Schema& schema, Random& random);

  Tensor operator()(const supervised::Feed& feed, Pass& pass) const override;
  void visit(const Module::Visitor& visitor) const override { stack_.visitAs("layers", visitor); }

  void checkLoaded(Device& device, const std::string& source) const override;
  [[nodiscard]] bool hasGates() const override { return !logic_.empty(); }
  [[nodiscard]] GateGraph gates(Device& device) const override;

  struct Logic {
    int inputs;
    std::shared_ptr<const LogicLayer> layer;

    [[nodiscard]] std::vector<Wire> readWires(Device& device) const;
  };
  [[nodiscard]] const std::vector<Logic>& logic() const { return logic_; }

  /// With the linear layer to the outputs, if it has one.
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }

 private:
  std::vector<Layer> layers_;
  Sequential stack_;
  std::vector<Logic> logic_;
};

}  // namespace kiln::network
