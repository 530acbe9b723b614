#include "ui/workspaces/train/train_workspace.h"

#include <QCheckBox>
#include <QSlider>

#include <cmath>
#include <utility>

#include "engine/automata/preview.h"
#include "ui/figures/grid_figure.h"
#include "ui/gates/gate_map.h"
#include "ui/gates/gate_use.h"
#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/train/run_curves.h"

namespace kiln::ui {
namespace {

using namespace automata;

Array frameOf(const Array& states, int step) {
  const Shape shape(states.shape().begin() + 1, states.shape().end());
  const auto frame = states.floats().subspan(step * elementCount(shape), elementCount(shape));
  return {shape, {frame.begin(), frame.end()}};
}

}  // namespace

TrainWorkspace::TrainWorkspace(RunController& run)
    : RunWorkspace(run, {RolloutProbe::name, GateProbe::name}),
      verdict_(new Tile("verdict")),
      loss_(new FigureView("loss", tr("Loss"), tr("Press Train to watch the soft and the hard loss fall."))),
      grids_(new FigureView("grids", tr("Rollout"),
                            tr("A run shows its soft and hard automaton here, beside the target."))),
      gates_(new FigureView("gates", tr("Gates"), tr("A run shows here what each gate has become."))),
      gateUse_(new FigureView("gateUse", tr("Gate use"), tr("A run counts its gates by operation here."))),
      step_(named(new QSlider(Qt::Horizontal), "step")),
      markErrors_(named(new QCheckBox(tr("Mark errors")), "markErrors")) {
  step_->setAccessibleName(tr("Rollout step"));
  step_->setRange(0, 0);
  markErrors_->setChecked(true);
  grids_->setFooter(row({new QLabel(tr("Step")), {step_, 1}, markErrors_}));
  verdict_->setFixedHeight(64);
  fillPage(this, column({verdict_, {row({{loss_, 1}, {grids_, 1}}), 1}, {row({{gates_, 3}, {gateUse_, 2}}), 1}}));
  connect(step_, &QSlider::valueChanged, this, &TrainWorkspace::showGrids);
  connect(markErrors_, &QCheckBox::toggled, this, &TrainWorkspace::showGrids);
}

void TrainWorkspace::refresh() {
  showVerdict(*verdict_, run(), [this] { return run().experiment().family->diagnose(run().evidence()); });
  showLoss();
  showGrids();
  showGates();
}

void TrainWorkspace::showLoss() {
  const Metrics& metrics = run().metrics();
  if (metrics.size() == 0) {
    loss_->setFigure(nullptr);
    return;
  }
  ChartData chart{.title = tr("%1: loss").arg(QString::fromStdString(run().experiment().name)),
                  .xLabel = tr("iteration"),
                  .yLabel = tr("squared error"),
                  .logY = true,
                  .firstX = 1,
                  .level = {{run().task().baselineLoss, tr("all outputs ½")}}};
  chart.series.push_back({tr("soft"), Hue::Blue, metrics.column("loss")});
  const RunSummary& summary = run().summary();
  const bool mended = summary.mending.gates > 0 && std::cmp_less_equal(summary.bestIteration, metrics.size());
  chart.series.push_back(
      checkedSeries(metrics, "hard_loss", mended ? tr("hard, as trained") : tr("hard"), Hue::Orange));
  if (mended) {
    const double at = summary.bestIteration;
    const double asTrained = metrics.column("hard_loss")[summary.bestIteration - 1];
    chart.series.push_back({tr("mending"), Hue::Green, {asTrained, summary.best.at("hard_loss")}, {at, at}});
  }
  chart.marks = eventMarks(run());
  loss_->setFigure(std::make_shared<Chart>(std::move(chart)));
}

void TrainWorkspace::showGrids() {
  const auto probe = run().snapshot().find<RolloutProbe>();
  step_->setEnabled(probe != nullptr);
  if (!probe) {
    grids_->setFigure(nullptr);
    return;
  }
  if (const int steps = static_cast<int>(probe->soft.shape()[0]) - 1; step_->maximum() != steps) {
    const QSignalBlocker blocker(step_);
    step_->setMaximum(steps);
    step_->setValue(steps);
  }
  std::vector<GridFigure::Panel> panels;
  if (probe->isExample) panels.push_back({tr("Start"), frameOf(probe->hard, 0), tr("an example")});
  const size_t targetPanel = panels.size();
  panels.push_back({tr("Target"), probe->target});
  for (const auto& [name, states] : {std::pair{tr("Soft"), &probe->soft}, {tr("Hard"), &probe->hard}}) {
    Array frame = frameOf(*states, step_->value());
    const QString note = tr("%1 wrong").arg(countErrors(frame, probe->target));
    panels.push_back({name, std::move(frame), note});
  }
  for (GridFigure::Panel& panel : panels) panel.palette = probe->palette;
  const QString title = tr("Step %1 of %2, %3")
                            .arg(step_->value())
                            .arg(step_->maximum())
                            .arg(QString::fromStdString(run().snapshot().name.text()));
  const bool marked = markErrors_->isChecked() && step_->value() == step_->maximum();
  grids_->setFigure(
      std::make_shared<GridFigure>(title, std::move(panels), marked ? std::optional(targetPanel) : std::nullopt));
}

void TrainWorkspace::showGates() {
  const auto probe = run().snapshot().find<GateProbe>();
  gates_->setFigure(probe ? std::make_shared<GateMap>(probe) : nullptr);
  gateUse_->setFigure(probe ? std::make_shared<GateUse>(probe) : nullptr);
}

}  // namespace kiln::ui
