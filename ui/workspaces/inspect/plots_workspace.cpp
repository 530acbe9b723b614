#include "ui/workspaces/inspect/plots_workspace.h"

#include <algorithm>

#include "engine/train/probes.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/scatter.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

namespace {

FigurePtr figureOf(const PlotProbe::Plot& plot) {
  using Kind = PlotProbe::Plot::Kind;
  std::vector<Series> series;
  for (const PlotProbe::Series& each : plot.series)
    series.push_back({QString::fromStdString(each.name), hueAt(series.size()), each.y, each.x});
  const QString title = QString::fromStdString(plot.title);
  const QString xLabel = QString::fromStdString(plot.xLabel);
  const QString yLabel = QString::fromStdString(plot.yLabel);
  if (plot.kind == Kind::Lines) {
    return std::make_shared<Chart>(ChartData{
        .title = title, .xLabel = xLabel, .yLabel = yLabel, .series = series, .logY = plot.logY, .wholeX = false});
  }
  const auto guide = plot.kind == Kind::PointsOnUnitDisc ? Scatter::Guide::UnitCircle : Scatter::Guide::None;
  return std::make_shared<Scatter>(Scatter::Data{title, xLabel, yLabel, series, guide, plot.logY});
}

}  // namespace

PlotsWorkspace::PlotsWorkspace(RunController& run)
    : RunWorkspace(run, {PlotProbe::name}),
      views_{new FigureView("firstPlot", tr("Plot"), tr("Train an experiment or open a run to see its plots.")),
             new FigureView("secondPlot", tr("Plot"), tr("Needs a run.")),
             new FigureView("thirdPlot", tr("Plot"), tr("Needs a run."))} {
  fillPage(this, column({{row({{views_[0], 2}, {views_[1], 3}}), 4}, {views_[2], 3}}));
}

void PlotsWorkspace::refresh() {
  const auto probe = run().snapshot().find<PlotProbe>();
  for (size_t index = 0; index < views_.size(); ++index) {
    FigureView& view = *views_.at(index);
    if (!probe || index >= probe->plots.size()) {
      view.setFigure(nullptr);
      continue;
    }
    const PlotProbe::Plot& plot = probe->plots[index];
    view.setAccessibleName(QString::fromStdString(plot.title));
    view.setFigure(figureOf(plot));
  }
}

}  // namespace kiln::ui
