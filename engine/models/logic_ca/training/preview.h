#pragma once

#include "engine/circuit/simulator.h"
#include "engine/compile/device.h"
#include "engine/gates/gate_probes.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// The one start that a run shows, with its fire masks and what it should become.
struct Scene {
  Scene(const Settings& settings, const Array& fixedTarget, uint32_t seed);

  Grid grid;
  BitPlanes start;
  BitPlanes fire;  ///< A plane for each step.
  Array target;

 private:
  Scene(const Settings& settings, const Array& fixedTarget, Random random);
};

/// Makes rollout probes.
class Preview {
 public:
  Preview(Device& device, const Settings& settings, Scene scene, const std::shared_ptr<const Wiring>& wiring,
          const Tensor& logits);

  std::shared_ptr<const RolloutProbe> operator()(const Rule& rule);

 private:
  Scene scene_;
  Simulator simulator_;
  Program soft_;
};

}  // namespace kiln::logic_ca
