#include "ui/workspaces/inspect/sheets_workspace.h"

#include "ui/figures/grid_figure.h"
#include "ui/plots/figure_view.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

FigurePtr figureOf(const SheetProbe::Sheet& sheet) {
  std::vector<GridFigure::Panel> panels;
  for (const auto& [caption, cells] : sheet.pictures)
    panels.push_back(
        {QString::fromStdString(caption), cells, {}, {}, cells.shape()[0] == 1 ? Look::Signed : Look::Colours});
  return std::make_shared<GridFigure>(QString::fromStdString(sheet.title), std::move(panels));
}

}  // namespace

SheetsWorkspace::SheetsWorkspace(RunController& run)
    : RunWorkspace(run, {SheetProbe::name}),
      views_{
          new FigureView("firstSheet", tr("Cells"), tr("Train an experiment or open a run to see inside its cells.")),
          new FigureView("secondSheet", tr("Cells"), {})} {
  fillPage(this, row({{views_[0], 1}, {views_[1], 1}}));
  views_[1]->hide();
}

void SheetsWorkspace::refresh() {
  const auto probe = run().snapshot().find<SheetProbe>();
  if (std::exchange(shown_, probe) == probe) return;
  for (size_t index = 0; index < views_.size(); ++index) {
    const bool isThere = probe && index < probe->sheets.size();
    if (isThere) views_.at(index)->setAccessibleName(QString::fromStdString(probe->sheets[index].title));
    views_.at(index)->setFigure(isThere ? figureOf(probe->sheets[index]) : nullptr);
    views_.at(index)->setVisible(isThere || index == 0);
  }
}

}  // namespace kiln::ui
