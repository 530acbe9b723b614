#include "engine/circuit/hard_steps.h"

#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "engine/circuit/simulator.h"
#include "gpu/gates/hard_steps.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

std::string signalGlsl(Signal signal) { return fmt::format("{}n{}", (signal & 1U) != 0 ? "~" : "", signal / 2); }

/// The netlist as straight-line code.
std::string advanceGlsl(const Netlist& netlist, const Grid& grid) {
  std::string glsl = "void advance(uint word) {\n  uint n0 = 0u, e4 = 0u;\n";
  for (int edge = 0; edge < 4; ++edge) glsl += fmt::format("  uint e{0} = edges[{0} * WORDS + word];\n", edge);
  const std::vector<bool> read = netlist.readNodes();
  for (int input = 0; input < netlist.channels * neighbourhood; ++input) {
    if (!read[1 + input]) continue;
    glsl += fmt::format("  uint n{} = 0u", 1 + input);
    for (const NeighbourShift& shift : neighbourShifts(grid, input % neighbourhood)) {
      glsl += fmt::format(" | shifted({}u, word, {}, {}u, {}e{} & {}e{})", input / neighbourhood, shift.distance >> 5,
                          shift.distance & 31, shift.wraps[0] ? "" : "~", shift.edges[0], shift.wraps[1] ? "" : "~",
                          shift.edges[1]);
    }
    glsl += ";\n";
  }
  uint32_t node = netlist.firstGate();
  for (const Netlist::Gate& gate : netlist.gates)
    glsl +=
        fmt::format("  uint n{} = {} {} {};\n", node++, signalGlsl(gate.a), gate.isXor ? '^' : '&', signalGlsl(gate.b));
  for (int channel = 0; channel < netlist.channels; ++channel)
    glsl += fmt::format("  put({}u, word, {});\n", channel, signalGlsl(netlist.outputs[channel]));
  return glsl + "}\n";
}

void lowerHardSteps(const HardSteps& op, VulkanContext& context) {
  const int64_t words = context.outputType().shape[1];
  const bool asynchronous = context.inputCount() > 1;
  const Buffer& edges = context.table(edgePlanes(op.grid()).packed().ints());
  const std::array buffers{&context.output(), &context.scratch(context.outputType().bytes())};
  Dispatch step{.source = defines({{"WORDS", words},
                                   {"WHOLE_WORDS", op.grid().cells() / 32},
                                   {"SPARE_BITS", op.grid().cells() % 32},
                                   {"ASYNCHRONOUS", asynchronous}}) +
                          hardStepsGlsl + advanceGlsl(op.netlist(), op.grid()),
                .bindings = {},
                .groups = ceilDiv(words, context.limits().workgroupSize),
                .workPerThread = static_cast<double>(op.netlist().gates.size()) + 200.0 * op.netlist().channels};
  for (int done = 0; done < op.steps(); ++done) {
    // The two buffers take turns, in the order that ends in the output.
    const int left = op.steps() - done;
    step.bindings = {reads("source", "uint", done == 0 ? context.input(0) : *buffers.at(left % 2)),
                     writes("result", "uint", *buffers.at((left - 1) % 2)), reads("edges", "uint", edges)};
    if (asynchronous) step.bindings.push_back(reads("fire", "uint", context.input(1)));
    step.arguments = {done};
    context.dispatch(step);
  }
}

}  // namespace

void addHardStepsKernels(VulkanKernels& kernels) { kernels.add<HardSteps>(lowerHardSteps); }

}  // namespace kiln::gpu
