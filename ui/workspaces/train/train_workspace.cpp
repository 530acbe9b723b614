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
#include "ui/plots/text.h"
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

double meanSquaredError(const Array& cells, const Array& target) {
  double total = 0;
  for (int64_t i = 0; i < cells.size(); ++i) total += std::pow(cells.floats()[i] - target.floats()[i], 2);
  return total / static_cast<double>(cells.size());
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
      gateViews_(new QWidget),
      step_(named(new QSlider(Qt::Horizontal), "step")),
      markErrors_(named(new QCheckBox(tr("Mark errors")), "markErrors")) {
  step_->setAccessibleName(tr("Rollout step"));
  step_->setRange(0, 0);
  markErrors_->setChecked(true);
  grids_->setFooter(row({new QLabel(tr("Step")), {step_, 1}, markErrors_}));
  verdict_->setFixedHeight(64);
  gateViews_->setLayout(row({{gates_, 3}, {gateUse_, 2}}));
  fillPage(this, column({verdict_, {row({{loss_, 1}, {grids_, 1}}), 1}, {gateViews_, 1}}));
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
                  .level = {{run().task().baselineLoss, tr("nothing learned")}}};
  const bool hasGates = run().experiment().hasGates();
  chart.series.push_back({hasGates ? tr("soft") : tr("training"), Hue::Blue, metrics.column("loss")});
  for (const auto& [stage, hue] :
       {std::pair{"grown", Hue::Orange}, {"stayed", Hue::Green}, {"healed", Hue::Vermilion}}) {
    const std::string column = std::string("loss_") + stage;
    if (std::ranges::count(run().task().evaluationColumns, column) > 0)
      chart.series.push_back(checkedSeries(metrics, column, stage, hue));
  }
  const RunSummary& summary = run().summary();
  const bool mended = summary.mending.gates > 0 && std::cmp_less_equal(summary.bestIteration, metrics.size());
  if (hasGates) {
    chart.series.push_back(
        checkedSeries(metrics, "hard_loss", mended ? tr("hard, as trained") : tr("hard"), Hue::Orange));
  }
  if (mended) {
    const double at = summary.bestIteration;
    const double asTrained = metrics.column("hard_loss")[summary.bestIteration - 1];
    chart.series.push_back({tr("mending"), Hue::Green, {asTrained, summary.best.at("hard_loss")}, {at, at}});
  }
  // Early on, cells that are run for long grow without bound, which would flatten every other curve.
  if (!hasGates) chart.ceiling = run().task().baselineLoss;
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
  if (const int steps = static_cast<int>(probe->hard.shape()[0]) - 1; step_->maximum() != steps) {
    const QSignalBlocker blocker(step_);
    step_->setMaximum(steps);
    step_->setValue(steps);
  }
  const bool inFullColour = probe->palette.ground.has_value();
  markErrors_->setVisible(!inFullColour);
  std::vector<GridFigure::Panel> panels;
  if (probe->isExample) panels.push_back({tr("Start"), frameOf(probe->hard, 0), tr("an example")});
  const size_t targetPanel = panels.size();
  panels.push_back({tr("Target"), probe->target});
  const auto addResult = [&](const QString& name, const Array& states) {
    Array frame = frameOf(states, step_->value());
    const QString note = inFullColour ? tr("squared error %1").arg(shortNumber(meanSquaredError(frame, probe->target)))
                                      : tr("%1 wrong").arg(countErrors(frame, probe->target));
    panels.push_back({name, std::move(frame), note});
  };
  if (probe->soft) addResult(tr("Soft"), *probe->soft);
  addResult(probe->soft ? tr("Hard") : tr("Result"), probe->hard);
  for (GridFigure::Panel& panel : panels) panel.palette = probe->palette;
  const QString title = tr("Step %1 of %2, %3")
                            .arg(step_->value())
                            .arg(step_->maximum())
                            .arg(QString::fromStdString(run().snapshot().name.text()));
  const bool marked = !inFullColour && markErrors_->isChecked() && step_->value() == step_->maximum();
  grids_->setFigure(
      std::make_shared<GridFigure>(title, std::move(panels), marked ? std::optional(targetPanel) : std::nullopt));
}

void TrainWorkspace::showGates() {
  const auto probe = run().snapshot().find<GateProbe>();
  gateViews_->setVisible(run().state() == RunController::State::None || run().experiment().hasGates());
  gates_->setFigure(probe ? std::make_shared<GateMap>(probe) : nullptr);
  gateUse_->setFigure(probe ? std::make_shared<GateUse>(probe) : nullptr);
}

}  // namespace kiln::ui
