#include "ui/workspaces/train/data_train_workspace.h"

#include <QComboBox>

#include "ui/figures/data_figures.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/matrix_figure.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/train/run_curves.h"
#include "ui/workspaces/train/verdict_panel.h"

namespace kiln::ui {

using supervised::FitProbe;

DataTrainWorkspace::DataTrainWorkspace(RunController& run, const Links& links)
    : RunWorkspace(run, {FitProbe::name, GateProbe::name}),
      verdict_(new VerdictPanel("dataVerdict", run, links)),
      loss_(new FigureView("dataLoss", tr("Loss"), {})),
      measure_(new FigureView("measure", tr("Accuracy or error"),
                              tr("A run is scored here on data that it does not train on."))),
      fit_(new FigureView("fit", tr("Predictions"),
                          tr("A run shows its confusion matrix here, or prediction against truth."))),
      detail_(new FigureView("fitDetail", tr("Predictions in detail"), tr("Needs a run."))),
      part_(choiceBox("fitPart", tr("Cases"), {})) {
  part_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  fit_->setFooter(row({labelled(part_), stretch}));
  fillPage(this, column({{row({{fit_, 1}, {detail_, 1}, verdict_}), 11}, {row({{loss_, 1}, {measure_, 1}}), 9}}));
  connect(part_, &QComboBox::activated, this, &DataTrainWorkspace::showFit);
  connect(fit_, &FigureView::clicked, this, [this, showCases = links.showCases](QPointF at) {
    const auto* matrix = dynamic_cast<const MatrixFigure*>(fit_->figure().get());
    const std::optional<QPoint> cell = matrix ? matrix->cellAt(fit_->body(), at) : std::nullopt;
    if (!cell) return;
    const auto classes = static_cast<int>(matrix->data().columnNames.size());
    if (matrix->data().values.at(int64_t{cell->y()} * classes + cell->x()) > 0)
      showCases(part_->currentText().toStdString(), {cell->y() < classes ? cell->y() : -1, cell->x()});
  });
}

void DataTrainWorkspace::refresh() {
  verdict_->refresh();
  loss_->setHint(curveHint(run()));
  showCurves();
  showFit();
}

void DataTrainWorkspace::showCurves() {
  const Metrics& metrics = run().metrics();
  const auto probe = run().snapshot().find<FitProbe>();
  if (metrics.size() == 0 || !probe) {
    loss_->setFigure(nullptr);
    measure_->setFigure(nullptr);
    return;
  }
  const data::Goal goal = probe->data->schema.goal;
  const bool classes = goal == data::Goal::Classify;
  const double scale = classes ? 100 : 1;
  const QString baseline = classes                       ? tr("commonest class")
                           : goal == data::Goal::Regress ? tr("the mean")
                                                         : tr("last value repeated");
  ChartData loss{.title = tr("%1: loss").arg(QString::fromStdString(run().experiment().name)),
                 .xLabel = tr("iteration"),
                 .yLabel = classes ? tr("cross-entropy") : tr("scaled squared error"),
                 .series = {{tr("training"), Hue::Sky, metrics.column("loss")}},
                 .logY = true,
                 .firstX = 1,
                 .level = {{run().task().baselineLoss, classes ? tr("class shares") : baseline}},
                 .marks = eventMarks(run())};
  ChartData measure{.title = classes ? tr("Accuracy") : tr("Error"),
                    .xLabel = tr("iteration"),
                    .yLabel = classes ? tr("% right") : tr("root mean square"),
                    .level = {{scale * probe->parts.back().baseline, baseline}}};
  for (const supervised::Fit& fit : probe->parts) {
    const QString name = QString::fromStdString(fit.part);
    const bool test = fit.part == "test";
    const std::string column = classes ? "_accuracy" : "_rmse";
    loss.series.push_back(checkedSeries(metrics, fit.part + "_loss", name, test ? Hue::Vermilion : Hue::Orange));
    measure.series.push_back(
        checkedSeries(metrics, fit.part + column, name, test ? Hue::Vermilion : Hue::Orange, scale));
    if (Series soft = checkedSeries(metrics, fit.part + "_soft" + column, tr("%1, soft").arg(name),
                                    test ? Hue::Purple : Hue::Green, scale);
        !soft.y.empty())
      measure.series.push_back(std::move(soft));
  }
  loss_->setFigure(std::make_shared<Chart>(std::move(loss)));
  measure_->setFigure(std::make_shared<Chart>(std::move(measure)));
}

void DataTrainWorkspace::showFit() {
  const auto probe = run().snapshot().find<FitProbe>();
  QStringList names;
  for (size_t i = 0; probe && i < probe->parts.size(); ++i) names << QString::fromStdString(probe->parts[i].part);
  setChoices(part_, names, static_cast<int>(names.size()) - 1);
  part_->parentWidget()->setVisible(names.size() > 1);
  fit_->setFigure(probe ? fitFigure(probe->data->schema, probe->parts.at(part_->currentIndex())) : nullptr);
  fit_->setCursor(probe && probe->data->schema.goal == data::Goal::Classify ? Qt::PointingHandCursor : Qt::ArrowCursor);
  detail_->setFigure(probe ? fitDetail(probe->data->schema, probe->parts.at(part_->currentIndex())) : nullptr);
}

}  // namespace kiln::ui
