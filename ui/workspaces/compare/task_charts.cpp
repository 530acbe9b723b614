#include "ui/workspaces/compare/task_charts.h"

#include "ui/figures/comparison_figures.h"
#include "ui/plots/figure_view.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

TaskCharts::TaskCharts() : rows_(column({})), plotter_([this](const Figures& figures) { present(figures); }) {
  setLayout(rows_);
  addRow();
}

void TaskCharts::addRow() {
  const QString number = views_.empty() ? "" : QString::number(views_.size() + 1);
  auto* curves = new FigureView(qPrintable("curves" + number), tr("Curves %1").arg(number).trimmed(),
                                tr("Tick some runs that measure this, queue a sweep, or open a folder of runs."));
  auto* shares = new FigureView(qPrintable("shares" + number), tr("Outcome %1").arg(number).trimmed(), {});
  curves->setMinimumHeight(200);
  rows_->addWidget(widgetOf(row({{curves, 2}, {shares, 1}})), 1);
  views_.push_back({curves, shares});
}

void TaskCharts::plot(std::shared_ptr<const Comparison> comparison, std::vector<size_t> runs, std::string column,
                      bool asBands) {
  plotter_.request([comparison = std::move(comparison), runs = std::move(runs), column = std::move(column), asBands] {
    std::map<size_t, std::vector<size_t>> byTask;
    for (const size_t run : runs) byTask[comparison->taskOf[run]].push_back(run);
    Figures figures;
    for (const auto& [task, members] : byTask) {
      if (FigurePtr curves = comparisonCurves(*comparison, members, column, asBands))
        figures.push_back({std::move(curves), outcomeFigure(*comparison, members)});
    }
    return figures;
  });
}

void TaskCharts::present(const Figures& figures) {
  while (views_.size() < figures.size()) addRow();
  for (size_t task = 0; task < views_.size(); ++task) {
    const bool isThere = task < figures.size();
    for (size_t side = 0; side < 2; ++side)
      views_[task].at(side)->setFigure(isThere ? figures[task].at(side) : nullptr);
    rows_->itemAt(static_cast<int>(task))->widget()->setVisible(isThere || task == 0);
  }
}

}  // namespace kiln::ui
