#include "ui/workspaces/circuit/cone_list.h"

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr size_t readableGates = 100;

}  // namespace

std::vector<ConeList::Cone> ConeList::conesOf(const Circuit& circuit) {
  constexpr size_t mostCones = 1000;
  std::vector<Cone> cones;
  if (circuit.netlist.gates.size() <= readableGates) return cones;
  for (const int output : circuit.liveOutputs) {
    if (cones.size() == mostCones) break;
    if (const size_t gates = circuit.coneOf(output).size(); gates > 0) cones.push_back({output, gates});
  }
  return cones;
}

ConeList::ConeList() {
  setObjectName("cones");
  setAccessibleName(tr("Outputs"));
  setFrameShape(NoFrame);
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void ConeList::list(const Circuit* circuit, const std::vector<Cone>& cones) {
  const QSignalBlocker blocker(this);
  const std::optional<int> before = chosen();
  clear();
  if (cones.empty()) return;
  addItem(tr("All: %1").arg(gateCount(static_cast<double>(circuit->netlist.gates.size()))));
  for (const Cone& cone : cones) {
    addItem(QString("%1: %2").arg(QString::fromStdString(circuit->outputLabel(cone.output)),
                                  shortNumber(static_cast<double>(cone.gates))));
    item(count() - 1)->setData(Qt::UserRole, cone.output);
  }
  const auto wires = std::ranges::count_if(circuit->liveOutputs, [&](int output) {
    return circuit->netlist.outputs[output] / 2 < circuit->netlist.firstGate();
  });
  if (wires > 0) (new QListWidgetItem(tr("%1 plain wires").arg(wires), this))->setFlags({});
  const auto unease = [before](const Cone& cone) {
    return std::pair(cone.output != before, cone.gates <= readableGates ? readableGates - cone.gates : cone.gates);
  };
  setCurrentRow(1 + static_cast<int>(std::ranges::min_element(cones, {}, unease) - cones.begin()));
}

std::optional<int> ConeList::chosen() const {
  return currentRow() > 0 ? std::optional(currentItem()->data(Qt::UserRole).toInt()) : std::nullopt;
}

}  // namespace kiln::ui
