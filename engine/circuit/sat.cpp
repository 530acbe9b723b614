#include "engine/circuit/sat.h"

#include <cadical.hpp>

namespace kiln {

struct Sat::Solver final : CaDiCaL::Terminator {
  explicit Solver(std::function<bool()> check) : stopped(std::move(check)) {
    cadical.set("quiet", 1);
    cadical.set("factor", 0);  // With it, version 3 aborts on a variable that was not declared.
    cadical.connect_terminator(this);
  }
  bool terminate() override { return stopped && stopped(); }
  void clause(std::initializer_list<int> literals) {
    for (const int literal : literals) cadical.add(literal);
    cadical.add(0);
  }

  std::function<bool()> stopped;
  CaDiCaL::Solver cadical;
};

Sat::Sat(const Netlist& netlist, std::function<bool()> stopped)
    : netlist_(netlist), solver_(std::make_unique<Solver>(std::move(stopped))) {}
Sat::~Sat() = default;

int Sat::literal(Signal signal) const { return (signal & 1U) != 0 ? -variables_[signal / 2] : variables_[signal / 2]; }

void Sat::encode(uint32_t root) {
  variables_.resize(netlist_.nodeCount());
  std::vector<uint32_t> gates;
  for (std::vector pending{root}; !pending.empty();) {
    const uint32_t node = pending.back();
    pending.pop_back();
    if (variables_[node] != 0) continue;
    variables_[node] = ++variableCount_;
    if (node == 0) solver_->clause({-variableCount_});
    if (node < netlist_.firstGate()) continue;
    gates.push_back(node);
    pending.insert(pending.end(), {netlist_.gateAt(node).a / 2, netlist_.gateAt(node).b / 2});
  }
  for (const uint32_t node : gates) {
    const int out = variables_[node];
    const int a = literal(netlist_.gateAt(node).a);
    const int b = literal(netlist_.gateAt(node).b);
    if (netlist_.gateAt(node).isXor) {
      for (const int side : {1, -1}) {
        solver_->clause({-out, side * a, side * b});
        solver_->clause({out, side * a, -side * b});
      }
    } else {
      solver_->clause({-out, a});
      solver_->clause({-out, b});
      solver_->clause({out, -a, -b});
    }
  }
}

Sat::Answer Sat::canBeTrue(Signal signal, int conflicts) {
  if (signal == 0) return Answer::Never;
  encode(signal / 2);
  solver_->cadical.limit("conflicts", conflicts);
  solver_->cadical.assume(literal(signal));
  constexpr int satisfiable = 10;
  constexpr int unsatisfiable = 20;
  const int result = solver_->cadical.solve();
  if (result == unsatisfiable) solver_->clause({-literal(signal)});  // It helps later questions.
  return result == satisfiable ? Answer::Sometimes : result == unsatisfiable ? Answer::Never : Answer::Unknown;
}

bool Sat::valueOf(uint32_t node) const {
  return node < variables_.size() && variables_[node] != 0 && solver_->cadical.val(variables_[node]) > 0;
}

}  // namespace kiln
