#include "ui/workspaces/inspect/inspect_workspace.h"

#include <QComboBox>

#include <cmath>
#include <numeric>

#include "ui/gates/gate_figure.h"
#include "ui/gates/gate_picker.h"
#include "ui/plots/chart.h"
#include "ui/plots/histogram.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

QString percent(double share) { return QString::number(100 * share, 'f', share > 0.99 && share < 1 ? 1 : 0) + "%"; }

}  // namespace

InspectWorkspace::InspectWorkspace(RunController& run)
    : RunWorkspace(run, {GateProbe::name, GradientProbe::name}),
      passThrough_(new Tile("passThrough")),
      cancellation_(new Tile("cancellation")),
      gap_(new Tile("gap")),
      picker_(new GatePicker),
      gate_(new FigureView("gate", tr("Gate"),
                           tr("Click a gate on the map for its wires, truth table, logits and gradients."))),
      history_(new FigureView("gateHistory", tr("Gate history"), tr("Click a gate to see how it made up its mind."))),
      byLayer_(new FigureView("byLayer", tr("Gradient by layer"), tr("Needs a run."))),
      byStep_(new FigureView("byStep", tr("Gradient by step"), tr("Needs a run."))),
      histogram_(new FigureView("histogram", tr("Histogram"), tr("Needs a run."))),
      histogramOf_(named(new QComboBox, "histogramOf")) {
  histogramOf_->addItems({tr("Logits"), tr("Confidence"), tr("Gradients")});
  histogramOf_->setAccessibleName(tr("What the histogram counts"));
  histogram_->setHeader(row({stretch, histogramOf_}));
  for (Tile* tile : {passThrough_, cancellation_, gap_}) {
    tile->setFixedHeight(82);
    tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }
  QBoxLayout* overview = column({row({{passThrough_, 1}, {cancellation_, 1}, {gap_, 1}}),
                                 {picker_, 8},
                                 {row({{byLayer_, 1}, {byStep_, 1}, {histogram_, 1}}), 5}});
  fillPage(this, row({{overview, 8}, {column({{gate_, 2}, {history_, 1}}), 3}}));
  connect(picker_, &GatePicker::picked, this, &InspectWorkspace::showGate);
  connect(histogramOf_, &QComboBox::currentIndexChanged, this, &InspectWorkspace::showHistogram);
}

void InspectWorkspace::refresh() {
  // Probes come far less often than metrics, and these figures show nothing else.
  const auto gates = run().snapshot().find<GateProbe>();
  showMeasures();
  if (gates && gates == std::exchange(shown_, gates)) return;
  picker_->showProbes(gates, run().snapshot().find<GradientProbe>());
  showGradients();
  showHistogram();
  showGate();
}

void InspectWorkspace::showMeasures() {
  const auto gates = run().snapshot().find<GateProbe>();
  const auto gradients = run().snapshot().find<GradientProbe>();
  passThrough_->set(gates ? tr("%1 pass through").arg(percent(1 - static_cast<double>(gates->changed) / gates->gates()))
                          : tr("Pass-through"),
                    tr("All gates start so. On the plateau, nearly all stay so and outputs fade to ½."));
  const bool network = run().state() != RunController::State::None && run().experiment().learnsFromData();
  cancellation_->setVisible(!network);
  byStep_->setVisible(!network);
  if (network) {
    passThrough_->set(passThrough_->headline(), tr("All gates start by passing their first input."));
    const std::string& column = run().metrics().names().empty() ? "" : run().metrics().names().back();
    const auto soft = run().metrics().latest(column);
    const auto hard = run().metrics().latest(QString::fromStdString(column).remove("soft_").toStdString());
    const auto shown = [&](double value) { return column.ends_with("accuracy") ? percent(value) : shortNumber(value); };
    gap_->set(soft && hard ? tr("Soft %1, hard %2").arg(shown(*soft), shown(*hard)) : tr("Soft–hard gap"),
              tr("The %1 with soft gates, and with each gate as its likeliest operation.")
                  .arg(QString::fromStdString(column).remove("soft_").replace('_', ' ')));
    return;
  }
  const bool anyGradient = gradients && std::ranges::max(gradients->byLayer) > 0;
  cancellation_->set(anyGradient ? tr("%1 of gradient cancels").arg(percent(1 - gradients->agreement))
                     : gradients ? tr("No gradient left")
                                 : tr("Cancellation"),
                     tr("1 − |Σg| / Σ|g|. Near 100%, cells pull against each other: the plateau."));
  const auto soft = run().metrics().latest("loss");
  const auto hard = run().metrics().latest("hard_loss");
  const QString hardness = percent(run().metrics().latest("hardness").value_or(0));
  gap_->set(soft && hard ? tr("Soft %1, hard %2").arg(shortNumber(*soft), shortNumber(*hard)) : tr("Soft–hard gap"),
            tr("Undecided gates open a gap between the losses. Hardening, now %1, closes it.").arg(hardness));
}

void InspectWorkspace::showGradients() {
  const auto gates = run().snapshot().find<GateProbe>();
  const auto gradients = run().snapshot().find<GradientProbe>();
  if (!gates || !gradients) {
    byLayer_->setFigure(nullptr);
    byStep_->setFigure(nullptr);
    return;
  }
  ChartData layers{.title = byLayer_->accessibleName(),
                   .xLabel = tr("layer"),
                   .series = {{tr("norm"), Hue::Blue, gradients->byLayer}},
                   .bars = true};
  for (const GateGraph::Layer& layer : gates->graph.layers) layers.categories << QString::fromStdString(layer.name);
  byLayer_->setFigure(std::make_shared<Chart>(std::move(layers)));
  byStep_->setFigure(std::make_shared<Chart>(ChartData{.title = byStep_->accessibleName(),
                                                       .xLabel = tr("rollout step"),
                                                       .series = {{tr("norm"), Hue::Blue, gradients->byStep}},
                                                       .logY = true}));
}

void InspectWorkspace::showHistogram() {
  const auto gates = run().snapshot().find<GateProbe>();
  const auto gradients = run().snapshot().find<GradientProbe>();
  if (!gates || !gradients) {
    histogram_->setFigure(nullptr);
  } else if (histogramOf_->currentIndex() == 0) {
    histogram_->setFigure(histogram(tr("logit"), gates->graph.logits.floats(), tr("Histogram")));
  } else if (histogramOf_->currentIndex() == 1) {
    histogram_->setFigure(histogram(tr("confidence of a gate"), gates->confidence, 0, 1, 20));
  } else {
    histogram_->setFigure(histogram(tr("gradient of a gate"), gradients->byGate, -10, 4, 14, true));
  }
}

void InspectWorkspace::showGate() {
  const auto gates = run().snapshot().find<GateProbe>();
  const std::optional<int> gate = gates ? picker_->selected() : std::nullopt;
  gate_->setFigure(gate ? std::make_shared<GateFigure>(gates, *gate, run().snapshot().find<GradientProbe>()) : nullptr);
  if (!gate) {
    history_->setFigure(nullptr);
    return;
  }
  std::array<Series, gateOperations> all;
  for (const RunController::GateRecord& record : run().gateHistory()) {
    const auto probabilities = record.gates->probabilitiesOf(*gate);
    for (int operation = 0; operation < gateOperations; ++operation) {
      all.at(operation).name = operationName(operation);
      all.at(operation).x.push_back(record.iteration);
      all.at(operation).y.push_back(probabilities.at(operation));
    }
  }
  // The three operations that have ever been likeliest.
  std::ranges::stable_sort(all, std::greater(),
                           [](const Series& series) { return series.y.empty() ? 0 : std::ranges::max(series.y); });
  ChartData chart{
      .title = tr("Probability over time"), .xLabel = tr("iteration"), .series = {all.begin(), all.begin() + 3}};
  for (size_t i = 0; i < chart.series.size(); ++i) chart.series[i].hue = static_cast<Hue>(i);
  history_->setFigure(std::make_shared<Chart>(std::move(chart)));
}

}  // namespace kiln::ui
