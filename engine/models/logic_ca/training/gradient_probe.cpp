#include "engine/models/logic_ca/training/gradient_probe.h"

#include <cmath>

#include "engine/models/logic_ca/rollout/rollout.h"

namespace kiln::logic_ca {

Program compileGradientProbe(Device& device, const automata::Objective& objective, const Tensor& coefficients,
                             const Tensor& logits) {
  const Tensor direct = grad(objective.loss, objective.states);
  const RolloutGradients net = rolloutGradients(objective.states, direct, RolloutGradient::Sum::Signed);
  const RolloutGradients gross = rolloutGradients(objective.states, direct, RolloutGradient::Sum::Magnitudes);
  const Tensor ofLogits = grad(sum(coefficients * stopGradient(net.coefficients)), logits);
  return device.compile({ofLogits, sqrt(sum(square(ofLogits), 1)), sqrt(sum(square(net.states), {1, 2, 3, 4})),
                         sum(abs(net.coefficients)) / maximum(sum(gross.coefficients), 1e-30)});
}

std::shared_ptr<const GradientProbe> readGradientProbe(const Program& program, const Wiring& wiring) {
  auto probe = std::make_shared<GradientProbe>();
  probe->logits = program.output(0);
  probe->byGate.assign(program.output(1).floats().begin(), program.output(1).floats().end());
  probe->byStep.assign(program.output(2).floats().begin(), program.output(2).floats().end());
  probe->agreement = program.output(3).item();
  for (const auto* layers : {&wiring.perceive, &wiring.update}) {
    for (const Wiring::Layer& layer : *layers) {
      double squares = 0;
      for (const double norm : std::span(probe->byGate).subspan(layer.firstGate, layer.wires.size()))
        squares += norm * norm;
      probe->byLayer.push_back(std::sqrt(squares));
    }
  }
  return probe;
}

}  // namespace kiln::logic_ca
