#include "ui/workspaces/inspect/weights_workspace.h"

#include <QComboBox>

#include <cmath>
#include <numeric>

#include "engine/train/probes.h"
#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/histogram.h"
#include "ui/plots/matrix_figure.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

FigurePtr matrixOf(const QString& title, const Array& values) {
  const int64_t rows = values.shape().size() > 1 ? values.shape()[0] : 1;
  return std::make_shared<MatrixFigure>(MatrixFigure::Data{
      title, Array({rows, values.size() / rows}, {values.floats().begin(), values.floats().end()}),
      rows > 1 ? QObject::tr("%1 rows").arg(rows) : "", QObject::tr("%1 columns").arg(values.size() / rows)});
}

}  // namespace

WeightsWorkspace::WeightsWorkspace(RunController& run)
    : RunWorkspace(run, {WeightProbe::name, GateProbe::name}),
      choice_(choiceBox("parameter", tr("Parameter"), {})),
      values_(new FigureView("weights", tr("Weights"), tr("Train an experiment or open a run to see its weights."))),
      gradient_(new FigureView("weightGradient", tr("Gradient"), tr("Needs a run."))),
      norms_(new FigureView("byParameter", tr("Gradient by parameter"), tr("Needs a run."))),
      histogram_(new FigureView("weightHistogram", tr("Histogram"), tr("Needs a run."))) {
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  values_->addToHeader(choice_);
  fillPage(this, column({{row({{values_, 1}, {gradient_, 1}}), 3}, {row({{histogram_, 1}, {norms_, 1}}), 2}}));
  connect(choice_, &QComboBox::activated, this, &WeightsWorkspace::refresh);
}

void WeightsWorkspace::refresh() {
  const auto probe = run().snapshot().find<WeightProbe>();
  choice_->setVisible(probe != nullptr);
  if (!probe) {
    for (FigureView* view : {values_, gradient_, norms_, histogram_}) view->setFigure(nullptr);
    return;
  }
  ChartData norms{.title = norms_->accessibleName(),
                  .xLabel = tr("parameter"),
                  .series = {{tr("norm"), Hue::Blue}},
                  .logY = true,
                  .bars = true};
  QStringList names;
  for (const WeightProbe::Entry& entry : probe->entries) {
    const std::span<const float> gradient = entry.gradient.floats();
    names << QString::fromStdString(entry.name);
    norms.categories << names.back().section('.',
                                             names.back().count('.') > 1 ? 1 : 0);  // Without "layers." or "blocks."
    norms.series[0].y.push_back(std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0)));
  }
  setChoices(choice_, names, 0);
  const WeightProbe::Entry& entry = probe->entries.at(choice_->currentIndex());
  values_->setFigure(matrixOf(choice_->currentText(), entry.values));
  gradient_->setFigure(matrixOf(tr("Gradient of %1").arg(choice_->currentText()), entry.gradient));
  histogram_->setFigure(histogram(choice_->currentText(), entry.values.floats(), tr("Histogram")));
  norms_->setFigure(std::make_shared<Chart>(std::move(norms)));
}

}  // namespace kiln::ui
