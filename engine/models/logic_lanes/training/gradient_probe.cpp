#include "engine/models/logic_lanes/training/gradient_probe.h"

#include <cmath>
#include <numeric>

#include "engine/nn/gates.h"
#include "engine/tensor/ops.h"

namespace kiln::logic_lanes {

Program compileGradientProbe(Device& device, const std::array<TrainedStack::Gradient, 2>& gradients) {
  // An operation's logit is the sum of the parameters of its rows of ones, so it moves by the sum of their gradients.
  Array rowsOfOperations({DType::F32, {4, gateOperations}});
  for (int at = 0; at < rowsOfOperations.size(); ++at)
    rowsOfOperations.floats()[at] = (at % gateOperations & 8 >> at / gateOperations) != 0 ? 1 : 0;

  const Tensor ofRows = concatenate({gradients[0].parameters, gradients[1].parameters});
  const Tensor totals = concatenate({gradients[0].found.sums, gradients[1].found.sums});
  const Tensor agreement = sum(abs(slice(totals, 1, sums::coefficients, sums::candidate))) /
                           maximum(sum(select(totals, 1, sums::magnitude)), 1e-30);
  return device.compile({matmul(ofRows, constant(rowsOfOperations)), sum(square(ofRows), 1),
                         sum(square(slice(gradients[0].found.inputs, 0, sideFlags)), 0), agreement});
}

std::shared_ptr<const GradientProbe> readGradientProbe(const Program& program, const GateGraph& graph,
                                                       const Front& front) {
  const Array& byGate = program.output(1);
  const Array& byPlace = program.output(2);
  const auto norm = [](const Array& squares, int first, int end) {
    return std::sqrt(std::accumulate(squares.floats().begin() + first, squares.floats().begin() + end, 0.0));
  };
  auto probe = std::make_shared<GradientProbe>();
  probe->logits = program.output(0);
  for (const float squares : byGate.floats()) probe->byGate.push_back(std::sqrt(squares));
  for (const GateGraph::Layer& layer : graph.layers)
    probe->byLayer.push_back(norm(byGate, layer.firstGate, layer.firstGate + layer.gates));
  for (int ring = 0; ring < front.rings(); ++ring)
    probe->byStep.push_back(norm(byPlace, front.ringStarts[ring], front.ringStarts[ring + 1]));
  probe->agreement = program.output(3).item();
  return probe;
}

}  // namespace kiln::logic_lanes
