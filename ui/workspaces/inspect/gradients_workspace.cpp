#include "ui/workspaces/inspect/gradients_workspace.h"

#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/histogram.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

QString percent(double share) { return QString::number(100 * share, 'f', share > 0.99 && share < 1 ? 1 : 0) + "%"; }

}  // namespace

GradientsWorkspace::GradientsWorkspace(RunController& run)
    : RunWorkspace(run, {GateProbe::name, GradientProbe::name}),
      passThrough_(new Tile("passThrough")),
      cancellation_(new Tile("cancellation")),
      gap_(new Tile("gap")),
      byLayer_(new FigureView("byLayer", tr("Gradient by layer"), tr("Needs a run."))),
      byStep_(new FigureView("byStep", tr("Gradient by step"), tr("Needs a run."))),
      histogram_(new FigureView("histogram", tr("Histogram"), tr("Needs a run."))),
      histogramOf_(choiceBox("histogramOf", tr("What the histogram counts"),
                             {tr("Logits"), tr("Confidence"), tr("Gradients")})) {
  histogram_->addToHeader(histogramOf_);
  for (Tile* tile : {passThrough_, cancellation_, gap_}) {
    tile->setFixedHeight(68);
    tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }
  fillPage(this, column({row({{passThrough_, 1}, {cancellation_, 1}, {gap_, 1}}),
                         {byLayer_, 1},
                         {row({{byStep_, 1}, {histogram_, 1}}), 1}}));
  connect(histogramOf_, &QComboBox::currentIndexChanged, this, &GradientsWorkspace::showHistogram);
}

void GradientsWorkspace::refresh() {
  const auto gates = run().snapshot().find<GateProbe>();
  const bool isNew = std::exchange(gates_, gates) != gates;
  gradients_ = gates ? run().snapshot().find<GradientProbe>() : nullptr;
  showMeasures();
  if (!isNew) return;
  showGradients();
  showHistogram();
}

void GradientsWorkspace::showMeasures() {
  const bool network = run().state() != RunController::State::None && run().experiment().learnsFromData();
  passThrough_->set(gates_
                        ? tr("%1 pass through").arg(percent(1 - static_cast<double>(gates_->changed) / gates_->gates()))
                        : tr("Pass-through"),
                    network ? tr("All gates start by passing their first input.")
                            : tr("All gates start so. On the plateau, nearly all stay so and outputs fade to ½."));
  cancellation_->setVisible(!network);
  byStep_->setVisible(!network);
  if (network) {
    showNetworkGap();
    return;
  }
  const bool anyGradient = gradients_ && std::ranges::max(gradients_->byLayer) > 0;
  cancellation_->set(anyGradient  ? tr("%1 of gradient cancels").arg(percent(1 - gradients_->agreement))
                     : gradients_ ? tr("No gradient left")
                                  : tr("Cancellation"),
                     tr("1 − |Σg| / Σ|g|. Near 100%, cells pull against each other: the plateau."));
  const auto soft = run().metrics().latest("loss");
  const auto hard = run().metrics().latest("hard_loss");
  const QString hardness = percent(run().metrics().latest("hardness").value_or(0));
  gap_->set(soft && hard ? tr("Soft %1, hard %2").arg(shortNumber(*soft), shortNumber(*hard)) : tr("Soft–hard gap"),
            tr("Undecided gates open a gap between the losses. Hardening, now %1, closes it.").arg(hardness));
}

void GradientsWorkspace::showNetworkGap() {
  const std::string column = run().metrics().names().empty() ? "" : run().metrics().names().back();
  const auto soft = run().metrics().latest(column);
  const auto hard = run().metrics().latest(QString::fromStdString(column).remove("soft_").toStdString());
  const auto shown = [&](double value) { return column.ends_with("accuracy") ? percent(value) : shortNumber(value); };
  gap_->set(soft && hard ? tr("Soft %1, hard %2").arg(shown(*soft), shown(*hard)) : tr("Soft–hard gap"),
            tr("The %1 with soft gates, and with each gate as its likeliest operation.")
                .arg(QString::fromStdString(column).remove("soft_").replace('_', ' ')));
}

void GradientsWorkspace::showGradients() {
  if (!gradients_) {
    byLayer_->setFigure(nullptr);
    byStep_->setFigure(nullptr);
    return;
  }
  ChartData layers{.title = byLayer_->accessibleName(),
                   .xLabel = tr("layer"),
                   .yLabel = tr("norm"),
                   .series = {{tr("norm"), Hue::Blue, gradients_->byLayer}},
                   .bars = true};
  for (const GateGraph::Layer& layer : gates_->graph.layers) layers.categories << QString::fromStdString(layer.name);
  byLayer_->setFigure(std::make_shared<Chart>(std::move(layers)));
  byStep_->setFigure(std::make_shared<Chart>(ChartData{.title = byStep_->accessibleName(),
                                                       .xLabel = tr("rollout step"),
                                                       .yLabel = tr("norm"),
                                                       .series = {{tr("norm"), Hue::Blue, gradients_->byStep}},
                                                       .logY = true}));
}

void GradientsWorkspace::showHistogram() {
  if (!gradients_) {
    histogram_->setFigure(nullptr);
  } else if (histogramOf_->currentIndex() == 0) {
    histogram_->setFigure(histogram(tr("logit"), gates_->graph.logits.floats(), tr("Histogram")));
  } else if (histogramOf_->currentIndex() == 1) {
    histogram_->setFigure(histogram(tr("confidence of a gate"), gates_->confidence, 0, 1, 20));
  } else {
    histogram_->setFigure(histogram(tr("gradient of a gate"), gradients_->byGate, -10, 4, 14, true));
  }
}

}  // namespace kiln::ui
