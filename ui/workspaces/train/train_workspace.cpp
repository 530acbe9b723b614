#include "ui/workspaces/train/train_workspace.h"

#include <cmath>
#include <utility>

#include "engine/automata/preview.h"
#include "ui/gates/gate_map.h"
#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/train/rollout_view.h"
#include "ui/workspaces/train/run_curves.h"
#include "ui/workspaces/train/verdict_panel.h"

namespace kiln::ui {
TrainWorkspace::TrainWorkspace(RunController& run, const Links& links)
    : RunWorkspace(run, {automata::RolloutProbe::name, GateProbe::name}),
      verdict_(new VerdictPanel("verdict", run, links)),
      rollout_(new RolloutView),
      loss_(new FigureView("loss", tr("Loss"), {})),
      gates_(new FigureView("gates", tr("Gates"), tr("A run shows here what each gate has become."))) {
  fillPage(this, column({{row({{rollout_, 1}, verdict_}), 11}, {row({{loss_, 1}, {gates_, 1}}), 9}}));
}

void TrainWorkspace::refresh() {
  verdict_->refresh();
  rollout_->showProbe(run().snapshot().find<automata::RolloutProbe>(), run().modelName(),
                      run().state() == RunController::State::Training);
  showLoss();
  const auto gates = run().snapshot().find<GateProbe>();
  gates_->setVisible(run().state() != RunController::State::None && run().experiment().hasGates());
  if (std::exchange(shownGates_, gates) != gates) gates_->setFigure(gates ? std::make_shared<GateMap>(gates) : nullptr);
}

void TrainWorkspace::showLoss() {
  loss_->setHint(curveHint(run()));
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

}  // namespace kiln::ui
