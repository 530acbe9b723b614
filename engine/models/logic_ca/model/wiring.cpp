#include "engine/models/logic_ca/model/wiring.h"

#include "engine/base/numbers.h"

namespace kiln::logic_ca {

void Wiring::addPerceiveLayer(std::vector<Wire> wires) {
  const int width = countOf(wires) / kernels;
  perceive.push_back({gateCount(), perceive.empty() ? neighbourhood : perceive.back().width, width, std::move(wires)});
}

void Wiring::addUpdateLayer(std::vector<Wire> wires) {
  const int width = countOf(wires);
  update.push_back({gateCount(), update.empty() ? updateInputs() : update.back().width, width, std::move(wires)});
}

int Wiring::gateCount() const {
  if (perceive.empty()) return 0;
  const Layer& last = update.empty() ? perceive.back() : update.back();
  return last.firstGate + countOf(last.wires);
}

}  // namespace kiln::logic_ca
