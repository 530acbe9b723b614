#include "ui/window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDesktopServices>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "engine/base/system.h"
#include "engine/experiment/presets.h"
#include "ui/document/file_kinds.h"
#include "ui/forms/settings_form.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/window/notice.h"
#include "ui/window/recovery_bar.h"
#include "ui/window/run_status.h"
#include "ui/window/run_toolbar.h"
#include "ui/window/theme.h"
#include "ui/workspaces/circuit/circuit_workspace.h"
#include "ui/workspaces/compare/compare_workspace.h"
#include "ui/workspaces/design/design_workspace.h"
#include "ui/workspaces/devices/devices_workspace.h"
#include "ui/workspaces/model_pages.h"
#include "ui/workspaces/play/play_workspace.h"
#include "ui/workspaces/spectrum/spectrum_workspace.h"
#include "ui/workspaces/start/start_page.h"

namespace kiln::ui {
namespace {

QString droppedFile(const QDropEvent* event) { return event->mimeData()->urls().value(0).toLocalFile(); }

/// Accepting a move would let the other program delete the file.
void acceptAsCopy(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace

MainWindow::MainWindow(DeviceAccess access)
    : devices_(std::move(access)),
      run_(document_, devices_),
      play_(run_, devices_),
      files_(document_, run_, recent_, this),
      recovery_(document_, run_),
      export_(run_, play_, this) {
  const QSettings settings;
  applyTheme(settings.value("view/dark", Colours::current().dark).toBool());
  setWindowIcon(applicationIcon());
  setAcceptDrops(true);
  notice_ = new Notice;
  tabs_ = named(new QTabBar, "workspaces");
  toolBar_ = new RunToolBar(run_, devices_, tabs_);
  form_ = new SettingsForm(document_, run_);
  pages_ = new QStackedWidget;
  splitter_ = new QSplitter;
  splitter_->addWidget(form_);
  splitter_->addWidget(pages_);
  splitter_->setStretchFactor(1, 1);
  splitter_->setSizes({272, 1008});
  splitter_->setChildrenCollapsible(false);
  setCentralWidget(new QWidget);
  QBoxLayout* strips = column({notice_, {splitter_, 1}}, 0);
  if (auto remains = Recovery::find()) strips->insertWidget(0, new RecoveryBar(std::move(*remains), files_, run_));
  centralWidget()->setLayout(strips);
  addToolBar(toolBar_);
  setStatusBar(new RunStatusBar(run_));
  addWorkspaces();
  addFileMenu();
  addOtherMenus();

  connect(toolBar_, &RunToolBar::trainAsked, this, &MainWindow::train);
  connect(&run_, &RunController::failed, notice_, &Notice::post);
  connect(&files_, &FileCommands::failed, notice_, &Notice::post);
  connect(&document_, &Document::replaced, notice_, &Notice::hide);
  connect(&files_, &FileCommands::experimentOpened, this, [this] { tabs_->setCurrentIndex(DesignTab); });
  connect(&files_, &FileCommands::runOpened, this, [this] { tabs_->setCurrentIndex(TrainTab); });
  connect(&document_, &Document::changed, this, &MainWindow::showTitle);
  connect(&document_.history(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
  resize(1280, 720);
  restoreGeometry(settings.value("view/geometry").toByteArray());
  splitter_->restoreState(settings.value("view/splitter").toByteArray());
  splitter_->setHandleWidth(1);
  showTitle();
  showTab(StartTab);
}

// The widgets refer to the members, so they go first.
MainWindow::~MainWindow() {
  document_.history().disconnect(this);
  delete centralWidget();
}

void MainWindow::addWorkspaces() {
  auto* start = new StartPage(recent_);
  connect(start, &StartPage::openAsked, this, &MainWindow::open);
  connect(start, &StartPage::newAsked, &files_, &FileCommands::createExperiment);
  connect(start, &StartPage::browseAsked, &files_, &FileCommands::browse);
  connect(start, &StartPage::trainAsked, this, [this](const QString& file) {
    if (open(file)) train(false);
  });
  connect(start, &StartPage::importAsked, this, [this] { files_.browseForData(false); });
  auto* design = new DesignWorkspace(document_, devices_, run_);
  connect(design, &DesignWorkspace::importAsked, &files_, &FileCommands::browseForData);
  tabs_->setAccessibleName(tr("Workspaces"));
  auto* spectrum = new SpectrumWorkspace(run_, play_);
  routeFiles(*spectrum);
  tabs_->setDrawBase(false);
  auto* circuit = new CircuitWorkspace(run_, play_);
  connect(circuit, &CircuitWorkspace::playAsked, this, [this] { tabs_->setCurrentIndex(PlayTab); });
  connect(circuit, &CircuitWorkspace::exportAsked, this, [this, circuit] { export_.ask(circuit->neededOnly()); });
  connect(&export_, &ModelExport::finished, this,
          [this](const QString& message, bool well) { well ? notice_->tell(message) : notice_->post(message); });
  auto* compare = new CompareWorkspace(document_, devices_);
  connect(compare, &CompareWorkspace::openAsked, this, &MainWindow::open);
  connect(compare, &CompareWorkspace::failed, notice_, &Notice::post);
  connect(&files_, &FileCommands::runsOpened, compare, &CompareWorkspace::openFolder);
  connect(&files_, &FileCommands::runsOpened, this, [this] { tabs_->setCurrentIndex(CompareTab); });
  for (const auto& [name, page] : std::initializer_list<std::pair<QString, QWidget*>>{
           {tr("Start"), start},
           {tr("Design"), design},
           {tr("Train"), makeTrainPage(document_, run_)},
           {tr("Inspect"), makeInspectPage(document_, run_)},
           {tr("Play"), new PlayWorkspace(play_)},
           {tr("Spectrum"), spectrum},
           {tr("Circuit"), circuit},
           {tr("Compare"), compare},
           {tr("Devices"), new DevicesWorkspace(document_, devices_, run_)}}) {
    tabs_->addTab(name);
    pages_->addWidget(page);
  }
  tabs_->updateGeometry();  // A hidden tab bar does not tell its layout about new tabs.
  connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::showTab);
  connect(&run_, &RunController::stateChanged, this, &MainWindow::showApplicableTabs);
}

void MainWindow::showApplicableTabs() {
  // What is on the screen stays, such as a model that was opened by itself.
  const Experiment& shown = shownExperiment(document_, run_);
  const bool automaton = !document_.experiment().learnsFromData() || !shown.learnsFromData() || !play_.follows();
  for (const auto& [tab, applies] : {std::pair{PlayTab, automaton}, {CircuitTab, automaton || shown.hasGates()}}) {
    if (const bool visible = applies || tabs_->currentIndex() == tab; visible != tabs_->isTabVisible(tab))
      tabs_->setTabVisible(tab, visible);
  }
}

void MainWindow::routeFiles(SpectrumWorkspace& spectrum) {
  const auto startFrom = [this](const QString& file) {
    play_.loadStart(file.toStdString());
    tabs_->setCurrentIndex(PlayTab);
  };
  connect(&files_, &FileCommands::patternOpened, this, startFrom);
  connect(&files_, &FileCommands::pictureOpened, this, [this, startFrom](const QString& file) {
    if (tabs_->currentIndex() == PlayTab)
      startFrom(file);
    else
      files_.usePictureAsTarget(file);
  });
  connect(&files_, &FileCommands::modelOpened, this, [this](const QString& file) {
    play_.loadModel(file.toStdString());
    tabs_->setCurrentIndex(PlayTab);
  });
  connect(&files_, &FileCommands::recordingOpened, this, [this, &spectrum](const QString& file) {
    const bool wantsData = document_.experiment().learnsFromData() && tabs_->currentIndex() != SpectrumTab;
    if (wantsData && !isOfKind(file, FileKind::Sound)) {
      files_.importData(file);
      return;
    }
    spectrum.openFile(file);
    tabs_->setCurrentIndex(SpectrumTab);
  });
  connect(&spectrum, &SpectrumWorkspace::failed, notice_, &Notice::post);
  connect(&play_, &PlayController::failed, notice_, &Notice::post);
}

void MainWindow::addFileMenu() {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&New experiment"), QKeySequence::New, &files_, &FileCommands::createExperiment);
  file->addAction(tr("&Open experiment…"), QKeySequence::Open, this,
                  [this] { files_.browse(Recent::Kind::Experiment); });
  file->addAction(tr("Open &run…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                  [this] { files_.browse(Recent::Kind::Run); });
  named(file->addAction(tr("&Import data…"), Qt::CTRL | Qt::Key_I, this, [this] { files_.browseForData(false); }),
        "import");
  file->addAction(tr("Import soun&ds…"), this, [this] { files_.browseForData(true); });
  QMenu* presets = file->addMenu(tr("Open &preset"));
  for (const std::string& name : presetNames())
    presets->addAction(QString::fromStdString(name), this,
                       [this, name] { open(QString::fromStdString(presetFile(name))); });
  file->addSeparator();
  named(file->addAction(tr("&Save"), QKeySequence::Save, &files_, &FileCommands::save), "save");
  file->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &files_, &FileCommands::saveAs);
  file->addSeparator();
  named(file->addAction(tr("Export &model…"), Qt::CTRL | Qt::Key_E, this, [this] { export_.ask(false); }),
        "exportModel");
  QMenu* figures = named(file->addMenu(tr("&Export figure")), "exportMenu");
  connect(figures, &QMenu::aboutToShow, this, [this, figures] {
    figures->clear();
    for (FigureView* view : pages_->currentWidget()->findChildren<FigureView*>()) {
      if (view->figure() && view->isVisible())
        figures->addAction(view->accessibleName() + "…", view, &FigureView::openExportDialog);
    }
    if (figures->isEmpty()) figures->addAction(tr("This workspace shows no figure"))->setEnabled(false);
  });
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addOtherMenus() {
  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  QAction* undo = named(document_.history().createUndoAction(this, tr("&Undo")), "undo");
  QAction* redo = named(document_.history().createRedoAction(this, tr("&Redo")), "redo");
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts(QKeySequence::Redo);
  edit->addActions({undo, redo});

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  run->addActions(toolBar_->runActions());
  run->addSeparator();
  QAction* fork = named(run->addAction(tr("For&k with these settings"), Qt::CTRL | Qt::Key_F5, this,
                                       [this] {
                                         commitTyping();
                                         notice_->hide();
                                         run_.fork();
                                         tabs_->setCurrentIndex(TrainTab);
                                       }),
                        "fork");
  fork->setEnabled(false);
  connect(&run_, &RunController::stateChanged, fork, [this, fork] {
    fork->setEnabled(run_.state() == RunController::State::Ended || run_.state() == RunController::State::Paused);
  });
  QAction* folder = run->addAction(tr("Show run &folder"), this, [this] {
    QDesktopServices::openUrl(QUrl::fromLocalFile(QString::fromStdString(run_.folder())));
  });
  connect(run, &QMenu::aboutToShow, this,
          [this, folder] { folder->setEnabled(run_.state() != RunController::State::None); });

  QMenu* view = menuBar()->addMenu(tr("&View"));
  for (int tab = 0; tab < tabs_->count(); ++tab)
    view->addAction(tabs_->tabText(tab), QKeySequence(tr("Ctrl+%1").arg(tab + 1)), this,
                    [this, tab] { tabs_->setCurrentIndex(tab); });
  view->addSeparator();
  QAction* dark =
      named(view->addAction(tr("&Dark theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, this, &MainWindow::setDark), "dark");
  dark->setCheckable(true);
  dark->setChecked(Colours::current().dark);

  menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Kiln"), this, [this] {
    QMessageBox::about(
        this, tr("About Kiln"),
        tr("<b>Kiln %1</b><p>A workbench for differentiable logic cellular automata, after Miotti, Niklasson, Randazzo "
           "and Mordvintsev (arXiv:2506.04912) and Petersen et al. (arXiv:2210.08277), and for LinOSS, after Rusch and "
           "Rus (arXiv:2410.03943).</p><p>Rest the pointer on a setting for its meaning, and on a figure for its "
           "values. Right-click a figure to export it.</p><p>Qt Charts and FFTW put this program under the GPL when it "
           "is distributed.</p>")
            .arg(QString::fromStdString(version())));
  });
}

void MainWindow::showTab(int tab) {
  pages_->setCurrentIndex(tab);
  showApplicableTabs();
  if (!tabs_->hasFocus()) pages_->currentWidget()->setFocus();
  form_->setVisible((tab >= DesignTab && tab <= InspectTab) || tab == DevicesTab);
  if (tab != StartTab)
    form_->openSections(tab == DesignTab ? QStringList{"", "task", "data", "model"} : QStringList{"", "train"});
}

void MainWindow::showTitle() {
  const QString name = document_.file().isEmpty() ? QString::fromStdString(document_.experiment().name)
                                                  : QFileInfo(document_.file()).fileName();
  setWindowTitle(name + "[*] — Kiln");
  setWindowModified(!document_.history().isClean());
}

void MainWindow::setDark(bool dark) {
  applyTheme(dark);
  toolBar_->refresh();
  QSettings().setValue("view/dark", dark);
}

void MainWindow::leave() {
  recovery_.keepForNextTime();
  run_.stop();
  QCoreApplication::exit(1);
}

bool MainWindow::mayReplaceRun() {
  if (run_.state() == RunController::State::None || run_.summary().iterations == 0) return true;
  const QString question =
      tr("Start a new run, in place of the one that is shown? That one is kept in %1, and listed on the Start page.");
  return ask(this, tr("Start a new run"), question.arg(QString::fromStdString(run_.folder())),
             QMessageBox::Yes | QMessageBox::Cancel) == QMessageBox::Yes;
}

void MainWindow::train(bool paused) {
  commitTyping();
  if (const Problems& problems = document_.review().problems; document_.reviewIsCurrent() && !problems.empty()) {
    tabs_->setCurrentIndex(DesignTab);
    form_->reveal(problems[0].key);
    notice_->post(tr("This cannot be trained yet. %1").arg(sentence(problems[0].message)));
    return;
  }
  if (!mayReplaceRun()) return;
  notice_->hide();
  run_.train(paused);
  if (tabs_->currentIndex() < TrainTab || tabs_->currentIndex() >= CompareTab ||
      (document_.experiment().learnsFromData() && tabs_->currentIndex() != InspectTab))
    tabs_->setCurrentIndex(TrainTab);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_.mayDiscard());
  if (!event->isAccepted()) return;
  run_.stop();
  QSettings settings;
  settings.setValue("view/geometry", saveGeometry());
  settings.setValue("view/splitter", splitter_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(event).isEmpty()) acceptAsCopy(event);
}

// Queued, since a question asked during the drop would hold up the program that it came from.
void MainWindow::dropEvent(QDropEvent* event) {
  acceptAsCopy(event);
  QTimer::singleShot(0, this, [this, file = droppedFile(event)] { open(file); });
}

}  // namespace kiln::ui
