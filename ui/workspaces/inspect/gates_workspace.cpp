#include "ui/workspaces/inspect/gates_workspace.h"

#include "ui/gates/gate_figure.h"
#include "ui/gates/gate_picker.h"
#include "ui/gates/gate_use.h"
#include "ui/plots/chart.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

/// Of the three operations that have ever been likeliest.
FigurePtr historyOf(int gate, const std::vector<RunController::GateRecord>& records) {
  std::array<Series, gateOperations> all;
  for (const RunController::GateRecord& record : records) {
    const auto probabilities = record.gates->probabilitiesOf(gate);
    for (int operation = 0; operation < gateOperations; ++operation) {
      all.at(operation).name = operationName(operation);
      all.at(operation).x.push_back(record.iteration);
      all.at(operation).y.push_back(probabilities.at(operation));
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](const Series& series) { return std::ranges::max(series.y); });
  ChartData chart{.title = QObject::tr("Probability over time"),
                  .xLabel = QObject::tr("iteration"),
                  .series = {all.begin(), all.begin() + 3}};
  for (size_t i = 0; i < chart.series.size(); ++i) chart.series[i].hue = hueAt(i);
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace

GatesWorkspace::GatesWorkspace(RunController& run)
    : RunWorkspace(run, {GateProbe::name, GradientProbe::name}),
      picker_(new GatePicker),
      gate_(new FigureView("gate", tr("Gate"), tr("The selected gate's wires, truth table, logits and gradients."))),
      history_(
          new FigureView("gateHistory", tr("Gate history"), tr("It is recorded while a run trains in this window."))),
      use_(new FigureView("gateUse", tr("Gate use"), tr("A run counts its gates by operation here."))) {
  fillPage(this, row({{column({{picker_, 4}, {row({{use_, 1}, {history_, 1}}), 3}}), 7}, {gate_, 3}}));
  connect(picker_, &GatePicker::picked, this, &GatesWorkspace::showGate);
}

void GatesWorkspace::refresh() {
  // Probes come far less often than metrics, and these figures show nothing else.
  const auto gates = run().snapshot().find<GateProbe>();
  if (gates == std::exchange(shown_, gates)) return;
  const std::vector<RunController::GateRecord>& history = run().gateHistory();
  picker_->showProbes(gates, run().snapshot().find<GradientProbe>(),
                      history.empty() ? nullptr : history.front().gates.get());
  use_->setFigure(gates ? std::make_shared<GateUse>(gates) : nullptr);
  showGate();
}

void GatesWorkspace::showGate() {
  const std::optional<int> gate = picker_->selected();
  gate_->setFigure(gate ? std::make_shared<GateFigure>(shown_, *gate, run().snapshot().find<GradientProbe>())
                        : nullptr);
  history_->setFigure(gate && run().gateHistory().size() > 1 ? historyOf(*gate, run().gateHistory()) : nullptr);
}

}  // namespace kiln::ui
