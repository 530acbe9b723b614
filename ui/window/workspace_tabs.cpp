#include "ui/window/workspace_tabs.h"

#include <QAction>

#include "ui/widgets/widgets.h"
#include "ui/workspaces/model_pages.h"

namespace kiln::ui {

WorkspaceTabs::WorkspaceTabs(const Document& document, const RunController& run) : document_(document), run_(run) {
  setObjectName("workspaces");
  setAccessibleName(tr("Workspaces"));
  setDrawBase(false);
  setUsesScrollButtons(false);
  for (const QString& name : {tr("Start"), tr("Design"), tr("Train"), tr("Inspect"), tr("Play"), tr("Spectrum"),
                              tr("Circuit"), tr("Compare")}) {
    const int tab = addTab(name);
    addAction(name, QKeySequence(tr("Ctrl+%1").arg(tab + 1)), this, [this, tab] { setCurrentIndex(tab); });
  }
  connect(&run, &RunController::stateChanged, this, &WorkspaceTabs::refresh);
  refresh();
}

QString WorkspaceTabs::reasonAgainst(Tab tab) const {
  const Experiment& shown = shownExperiment(document_, run_);
  const bool isBareFile = run_.state() == RunController::State::ModelFile && run_.isApart();
  if ((tab == TrainTab || tab == InspectTab) && isBareFile)
    return tr("A model file without its experiment has no training to show.");
  if (tab == CircuitTab && !shown.hasGates() && !(isBareFile && shown.learnsFromData()))
    return tr("This model has no logic gates.");
  return {};
}

void WorkspaceTabs::refresh() {
  if (!reasonAgainst(static_cast<Tab>(currentIndex())).isEmpty())
    setCurrentIndex(reasonAgainst(TrainTab).isEmpty() ? TrainTab : StartTab);
  for (int tab = 0; tab < count(); ++tab) {
    const QString reason = reasonAgainst(static_cast<Tab>(tab));
    if (isTabEnabled(tab) != reason.isEmpty()) setTabEnabled(tab, reason.isEmpty());
    setTabToolTip(tab, reason);
    actions().at(tab)->setEnabled(reason.isEmpty());
  }
}

}  // namespace kiln::ui
