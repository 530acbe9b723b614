#include "ui/workspaces/model_pages.h"

#include <QStackedWidget>
#include <QTabBar>

#include "ui/widgets/widgets.h"
#include "ui/workspaces/inspect/gates_workspace.h"
#include "ui/workspaces/inspect/gradients_workspace.h"
#include "ui/workspaces/inspect/plots_workspace.h"
#include "ui/workspaces/inspect/sheets_workspace.h"
#include "ui/workspaces/inspect/weights_workspace.h"

namespace kiln::ui {

const Experiment& shownExperiment(const Document& document, const RunController& run) {
  return run.state() == RunController::State::None ? document.experiment() : run.experiment();
}

QWidget* eitherPage(const Document& document, const RunController& run, QWidget* forAutomata, QWidget* forData) {
  auto* pages = new QStackedWidget;
  pages->addWidget(forAutomata);
  pages->addWidget(forData);
  pages->setFocusProxy(forAutomata);
  QObject::connect(&run, &RunController::stateChanged, pages, [&, pages] {
    pages->setCurrentIndex(shownExperiment(document, run).learnsFromData() ? 1 : 0);
    pages->setFocusProxy(pages->currentWidget());
  });
  return pages;
}

QWidget* makeInspectPage(const Document& document, RunController& run) {
  auto* tabs = named(new QTabBar, "inspectTabs");
  tabs->setAccessibleName(QObject::tr("What to inspect"));
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  auto* pages = new QStackedWidget;
  for (const auto& [name, page] :
       std::initializer_list<std::pair<QString, QWidget*>>{{QObject::tr("Gates"), new GatesWorkspace(run)},
                                                           {QObject::tr("Gradients"), new GradientsWorkspace(run)},
                                                           {QString(), new SheetsWorkspace(run)},
                                                           {QString(), new PlotsWorkspace(run)},
                                                           {QObject::tr("Weights"), new WeightsWorkspace(run)}}) {
    tabs->addTab(name);
    pages->addWidget(page);
  }
  QObject::connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  const auto adapt = [&, tabs] {
    const Experiment& experiment = shownExperiment(document, run);

    const ModelFamily::About& about = experiment.family->about();
    tabs->setTabText(2, QString::fromStdString(about.sheetsTitle));
    tabs->setTabText(3, QString::fromStdString(about.plotsTitle));
    const std::vector wanted{experiment.hasGates(), experiment.hasGates(), experiment.family->hasSheets(experiment),
                             !about.plotsTitle.empty(), experiment.learnsFromData() || !experiment.hasGates()};
    std::vector<bool> shown(wanted.size());
    for (int tab = 0; tab < tabs->count(); ++tab) shown[tab] = tabs->isTabVisible(tab);
    tabs->setVisible(std::ranges::count(wanted, true) > 1);
    if (wanted == shown) return;
    for (int tab = 0; tab < tabs->count(); ++tab) tabs->setTabVisible(tab, wanted.at(tab));
    tabs->setCurrentIndex(static_cast<int>(std::ranges::find(wanted, true) - wanted.begin()));
  };
  QObject::connect(&run, &RunController::stateChanged, tabs, adapt);
  auto* page = new QWidget;
  page->setLayout(column({tabs, {pages, 1}}, 0));
  adapt();
  return page;
}

}  // namespace kiln::ui
