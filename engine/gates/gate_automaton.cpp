#include "engine/gates/gate_automaton.h"

#include "engine/circuit/hard_steps.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/resynthesis.h"
#include "engine/circuit/simulator.h"

namespace kiln {
namespace {

class CircuitStepper final : public automata::Stepper {
 public:
  CircuitStepper(const Netlist& netlist, const Grid& grid, ThreadPool* threads) : simulator_(grid, threads) {
    simulator_.load(netlist);
  }

  void step(automata::State& state, std::span<const uint64_t> fire) override { simulator_.step(state.bits(), fire); }

 private:
  Simulator simulator_;
};

}  // namespace

Netlist GateAutomaton::netlist(int wanted) const { return resynthesised(wiredNetlist(wanted)); }

std::unique_ptr<automata::Stepper> GateAutomaton::stepper(const Grid& grid, int wanted,
                                                          const automata::Workplace& place) const {
  return bitStepper(grid, wanted, place.threads);
}

std::unique_ptr<automata::Stepper> GateAutomaton::bitStepper(const Grid& grid, int wanted, ThreadPool* threads) const {
  return std::make_unique<CircuitStepper>(netlist(wanted), grid, threads);
}

Array GateAutomaton::run(Device& device, const Array& start, const automata::Simulation& simulation) const {
  const Grid grid = automata::gridOf(start.shape(), boundary);
  const Netlist circuit = netlist(channels());
  const Variable state(BitPlanes(start).packed());
  const Input fire({1, state.size(1)}, DType::I32);
  const bool asynchronous = fireRate < 1;
  std::vector<Tensor> inputs{state};
  if (asynchronous) inputs.push_back(fire);
  const auto current = [&] {
    return Array(start.shape(), BitPlanes(device.read(state), grid.cells()).toFloats(channels()));
  };

  int done = 0;
  // Many steps to a run save the waits between them, unless something must happen there.
  for (const int stride : {asynchronous || simulation.watch ? 1 : 64, 1}) {
    if (simulation.steps - done < stride) continue;
    Program program = device.compile({}, {{state, makeOp<HardSteps>(inputs, circuit, grid, stride)}});
    for (; done + stride <= simulation.steps; done += stride) {
      simulation.requireGoing();
      if (asynchronous) program.set(fire, automata::fireMask(grid, fireRate, simulation.seed, done).packed());
      program.run();
      if (simulation.watch) simulation.watch(current());
    }
  }
  return current();
}

std::string lifeRuleText(const automata::Automaton& automaton) {
  const auto* gates = dynamic_cast<const GateAutomaton*>(&automaton);
  const std::optional<LifeRule> life = gates ? LifeRule::of(gates->netlist(1)) : std::nullopt;
  return life ? life->text() : "";
}

}  // namespace kiln
