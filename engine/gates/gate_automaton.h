#pragma once

#include <vector>

#include "engine/automata/automaton.h"
#include "engine/circuit/netlist.h"

namespace kiln {

/// An automaton whose step is a circuit of two-input gates. It can be shrunk, proved and exported as one.
struct GateAutomaton : automata::Automaton {
  /// The hard circuit as it is wired, as far as it can ever affect the first `wanted` channels.
  [[nodiscard]] virtual Netlist wiredNetlist(int wanted) const = 0;
  /// The same, but a small one is rebuilt from its truth table.
  [[nodiscard]] Netlist netlist(int wanted) const;

  [[nodiscard]] bool isDiscrete() const final { return true; }
  /// It runs a cell per bit, on the CPU.
  [[nodiscard]] std::unique_ptr<automata::Stepper> stepper(const Grid& grid, int wanted,
                                                           const automata::Workplace& place) const final;
  /// The same, for those who have no device.
  [[nodiscard]] std::unique_ptr<automata::Stepper> bitStepper(const Grid& grid, int wanted,
                                                              ThreadPool* threads = nullptr) const;
  /// It runs a cell per bit, on the device.
  [[nodiscard]] Array run(Device& device, const Array& start, const automata::Simulation& simulation) const final;

  std::vector<uint8_t> operations;  ///< The hard operation of each gate.
};

/// Such as "B3/S23" if the automaton is a circuit that follows a Life-like rule, and otherwise empty.
std::string lifeRuleText(const automata::Automaton& automaton);

}  // namespace kiln
