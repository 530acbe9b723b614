#include "ui/workspaces/model_pages.h"

#include <QStackedWidget>
#include <QTabBar>

#include "ui/widgets/widgets.h"
#include "ui/workspaces/inspect/inspect_workspace.h"
#include "ui/workspaces/inspect/plots_workspace.h"
#include "ui/workspaces/inspect/weights_workspace.h"
#include "ui/workspaces/train/data_train_workspace.h"
#include "ui/workspaces/train/train_workspace.h"

namespace kiln::ui {

const Experiment& shownExperiment(const Document& document, const RunController& run) {
  return run.state() == RunController::State::None ? document.experiment() : run.experiment();
}

QWidget* makeTrainPage(const Document& document, RunController& run) {
  auto* pages = new QStackedWidget;
  pages->addWidget(new TrainWorkspace(run));
  pages->addWidget(new DataTrainWorkspace(run));
  QObject::connect(&run, &RunController::stateChanged, pages,
                   [&, pages] { pages->setCurrentIndex(shownExperiment(document, run).learnsFromData() ? 1 : 0); });
  return pages;
}

QWidget* makeInspectPage(const Document& document, RunController& run) {
  auto* tabs = named(new QTabBar, "inspectTabs");
  tabs->setAccessibleName(QObject::tr("What to inspect"));
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  auto* pages = new QStackedWidget;
  for (const auto& [name, page] :
       std::initializer_list<std::pair<QString, QWidget*>>{{QObject::tr("Gates"), new InspectWorkspace(run)},
                                                           {QString(), new PlotsWorkspace(run)},
                                                           {QObject::tr("Weights"), new WeightsWorkspace(run)}}) {
    tabs->addTab(name);
    pages->addWidget(page);
  }
  QObject::connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  const auto adapt = [&, tabs] {
    const Experiment& experiment = shownExperiment(document, run);

    const std::string& plotsTitle = experiment.family->about().plotsTitle;
    tabs->setTabText(1, QString::fromStdString(plotsTitle));
    const std::array wanted{experiment.hasGates(), !plotsTitle.empty(),
                            experiment.learnsFromData() || !experiment.hasGates()};
    tabs->setVisible(std::ranges::count(wanted, true) > 1);
    if (wanted == std::array{tabs->isTabVisible(0), tabs->isTabVisible(1), tabs->isTabVisible(2)}) return;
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
