#include "engine/circuit/hard_steps.h"

#include "engine/base/numbers.h"
#include "engine/circuit/simulator.h"

namespace kiln {

std::vector<TensorType> HardSteps::infer(const std::vector<TensorType>& inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const TensorType wanted{DType::I32, {i == 0 ? netlist_.channels : steps_, 2 * ceilDiv(grid_.cells(), 64)}};
    if (inputs[i] != wanted)
      throw Error((i == 0 ? "the state must be " : "the fire masks must be ") + toString(wanted));
  }
  if (steps_ < 1) throw Error("needs at least one step");
  return {inputs[0]};
}

void addHardStepsKernels(CpuKernels& kernels) {
  kernels.add<HardSteps>([](const HardSteps& op, CpuContext& context) -> CpuKernel {
    const auto simulator = std::make_shared<Simulator>(op.grid(), &context.pool());
    simulator->load(op.netlist());
    const std::array buffers{context.output<uint64_t>(), context.scratch<uint64_t>(context.outputType().size() / 2)};
    const uint64_t* fire = context.inputCount() > 1 ? context.input<uint64_t>(1) : nullptr;
    return [=, start = context.input<uint64_t>(0), steps = op.steps(), words = context.outputType().shape[1] / 2] {
      // The two buffers take turns, in the order that ends in the output.
      for (int step = 0; step < steps; ++step) {
        simulator->advance(step == 0 ? start : buffers[(steps - step) % 2], buffers[(steps - step - 1) % 2],
                           fire ? fire + step * words : nullptr);
      }
    };
  });
}

}  // namespace kiln
