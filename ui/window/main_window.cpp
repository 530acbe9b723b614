#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

#include "ui/forms/settings_form.h"
#include "ui/plots/text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"
#include "ui/window/devices_dialog.h"
#include "ui/window/notice.h"
#include "ui/window/recovery_bar.h"
#include "ui/window/run_toolbar.h"
#include "ui/window/subject_strip.h"
#include "ui/window/theme.h"
#include "ui/workspaces/circuit/circuit_workspace.h"
#include "ui/workspaces/compare/compare_workspace.h"
#include "ui/workspaces/design/design_workspace.h"
#include "ui/workspaces/model_pages.h"
#include "ui/workspaces/play/cases_workspace.h"
#include "ui/workspaces/play/play_workspace.h"
#include "ui/workspaces/spectrum/spectrum_workspace.h"
#include "ui/workspaces/start/start_page.h"
#include "ui/workspaces/train/data_train_workspace.h"
#include "ui/workspaces/train/train_workspace.h"

namespace kiln::ui {
namespace {

QString fileIn(const QMimeData& data) { return data.urls().value(0).toLocalFile(); }

/// Accepting a move would let the other program delete the file.
void acceptAsCopy(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace

MainWindow::MainWindow(DeviceAccess access)
    : devices_(std::move(access)),
      run_(document_, devices_),
      play_(devices_),
      files_(document_, run_, devices_, recent_, this),
      commands_(document_, run_, this),
      recovery_(document_, run_),
      exports_(run_, play_, this) {
  const QSettings settings;
  applyTheme(settings.value("view/dark", Colours::current().dark).toBool());
  setWindowIcon(applicationIcon());
  setAcceptDrops(true);

  notice_ = new Notice;
  tabs_ = new WorkspaceTabs(document_, run_);
  form_ = new SettingsForm(document_, run_);
  pages_ = new QStackedWidget;
  pages_->setMinimumSize(1, 1);  // Otherwise the widest page would need room beside the settings, which it hides.
  auto* toolBar = new RunToolBar(commands_, devices_, tabs_);
  QWidget* stage = widgetOf(row({form_, {pages_, 1}}, 0));
  stage->setProperty("stage", true);
  QBoxLayout* strips = column({toolBar, new SubjectStrip(document_, run_), notice_, {stage, 1}}, 0);
  if (auto remains = Recovery::find()) strips->insertWidget(2, new RecoveryBar(std::move(*remains), files_, run_));
  setCentralWidget(widgetOf(strips));

  connectRun();
  addWorkspaces();
  addFileMenu();
  addEditMenu();
  addOtherMenus();
  connect(toolBar, &RunToolBar::devicesAsked, this,
          [this] { (new DevicesDialog(document_, devices_, run_, this))->show(); });
  connect(&document_, &Document::changed, this, &MainWindow::showTitle);
  connect(&document_.history(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);

  const QSize room = screen()->availableSize();
  setMinimumSize(QSize(960, 540).boundedTo(room - QSize(0, 40)));
  resize(QSize(1280, 720).boundedTo(room));
  if (room.width() < width() + 20 || room.height() < height() + 40)
    setWindowState(Qt::WindowMaximized);  // Its frame needs room too.
  restoreGeometry(settings.value("view/geometry").toByteArray());
  showTitle();
  showTab(StartTab);
}

// The widgets refer to the members, so they go first.
MainWindow::~MainWindow() {
  document_.history().disconnect(this);
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete centralWidget();
}

void MainWindow::connectRun() {
  connect(&run_, &RunController::replaced, &play_, &PlayController::clear);
  connect(&run_, &RunController::progressed, &play_, [this] {
    play_.setRule(run_.snapshot().find<automata::AutomatonProbe>(), run_.modelName(),
                  run_.isLive() && run_.snapshot().name.choice == ModelChoice::Latest);
  });
  connect(&run_, &RunController::failed, notice_, &Notice::post);
  connect(&commands_, &RunCommands::refused, this, &MainWindow::showRefusal);
  connect(&commands_, &RunCommands::launched, this, [this] {
    notice_->hide();
    if (!isOn(InspectTab) && !isOn(SpectrumTab)) tabs_->setCurrentIndex(TrainTab);
  });
  connect(&document_, &Document::failed, notice_, &Notice::post);
  connect(&document_, &Document::replaced, notice_, &Notice::hide);
  connect(&document_, &Document::changed, this, [this] { notice_->withdraw(refusal_); });
  connect(&exports_, &Exports::finished, this,
          [this](const QString& message, bool well) { well ? notice_->tell(message) : notice_->post(message); });
}

void MainWindow::addWorkspaces() {
  const Links links{tabs_->actionOf(PlayTab),
                    tabs_->actionOf(CircuitTab),
                    exports_.model,
                    exports_.page,
                    exports_.gif,
                    exports_.strip,
                    [this](const Verdict::Remedy& remedy) { commands_.apply(remedy); },
                    [this] { commands_.trainToStay(); },
                    [this](const std::string& part, std::pair<int, int> confusion) {
                      tabs_->setCurrentIndex(PlayTab);
                      casesPage_->showConfusion(part, confusion);
                    }};

  auto* start = new StartPage(recent_, devices_);
  connect(start, &StartPage::openAsked, this, &MainWindow::open);
  connect(start, &StartPage::newAsked, &files_, &FileCommands::createExperiment);
  connect(start, &StartPage::browseAsked, &files_, &FileCommands::browseForAnything);
  connect(start, &StartPage::trainAsked, this, [this](const QString& file) {
    if (open(file)) commands_.train();
  });

  auto* design = new DesignWorkspace(document_, devices_, run_);
  connect(design, &DesignWorkspace::importAsked, &files_, &FileCommands::browseForData);

  playPage_ = new PlayWorkspace(play_, run_, links);
  casesPage_ = new CasesWorkspace(run_, play_.openCpu(), links);
  QWidget* train = eitherPage(document_, run_, new TrainWorkspace(run_, links), new DataTrainWorkspace(run_, links));
  auto* spectrum = new SpectrumWorkspace(run_, play_);
  routeFiles(*spectrum);

  auto* circuit = new CircuitWorkspace(run_, play_);
  connect(circuit, &CircuitWorkspace::playAsked, links.play, &QAction::trigger);
  connect(circuit, &CircuitWorkspace::exportAsked, this,
          [this, circuit] { exports_.askForModel(circuit->neededOnly()); });

  auto* compare = new CompareWorkspace(document_, devices_);
  connect(compare, &CompareWorkspace::openAsked, this, &MainWindow::open);
  connect(compare, &CompareWorkspace::failed, notice_, &Notice::post);
  connect(&files_, &FileCommands::runsOpened, compare, &CompareWorkspace::openFolder);

  for (QWidget* page :
       std::initializer_list<QWidget*>{start, design, train, makeInspectPage(document_, run_),
                                       eitherPage(document_, run_, playPage_, casesPage_), spectrum, circuit, compare})
    pages_->addWidget(page);
  connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::showTab);
}

void MainWindow::routeFiles(SpectrumWorkspace& spectrum) {
  const auto showing = [this](Tab tab) { return [this, tab] { tabs_->actionOf(tab)->trigger(); }; };
  connect(&files_, &FileCommands::attempted, notice_, &Notice::hide);
  connect(&files_, &FileCommands::failed, notice_, &Notice::post);
  connect(&files_, &FileCommands::experimentOpened, this, showing(DesignTab));
  connect(&files_, &FileCommands::runOpened, this, showing(TrainTab));
  connect(&files_, &FileCommands::runsOpened, this, showing(CompareTab));
  connect(&files_, &FileCommands::modelOpened, this, showing(PlayTab));
  connect(&files_, &FileCommands::patternOpened, this, [this](const QString& file) {
    play_.loadStart(file.toStdString());
    if (play_.world()) tabs_->setCurrentIndex(PlayTab);
    if (!playsWorld()) notice_->post(play_.error());
  });
  connect(&files_, &FileCommands::pictureOpened, this, [this](const QString& file) {
    if (isOn(PlayTab) && play_.world() && !play_.world()->rule->drawsPattern())
      play_.loadStart(file.toStdString());
    else if (showsAnswers() && casesPage_->takesPictures())
      casesPage_->applyTo(file);
    else
      files_.usePictureAsTarget(file);
  });
  connect(&files_, &FileCommands::dataOpened, this, [this, &spectrum](const QString& file) {
    const bool isSignal = isOn(SpectrumTab) && !QFileInfo(file).isDir() && QFileInfo(file).suffix().toLower() != "ts";
    if (showsAnswers()) {
      casesPage_->applyTo(file);
    } else if (isSignal || isOfKind(file, FileKind::Sound)) {
      tabs_->setCurrentIndex(SpectrumTab);
      spectrum.openFile(file);
    } else {
      files_.importData(file);
    }
  });
}

bool MainWindow::playsWorld() const { return isOn(PlayTab) && !shownExperiment(document_, run_).learnsFromData(); }

void MainWindow::showTab(int tab) {
  form_->setVisible(tab == DesignTab || tab == TrainTab);
  pages_->setCurrentIndex(tab);
  if (!tabs_->hasFocus()) pages_->currentWidget()->setFocus();
}

void MainWindow::showTitle() {
  const QString name = document_.file().isEmpty() ? QString::fromStdString(document_.experiment().name)
                                                  : QFileInfo(document_.file()).fileName();
  setWindowTitle(name + "[*] — Kiln");
  setWindowModified(!document_.history().isClean());
}

void MainWindow::showRefusal(const Problem& problem) {
  tabs_->setCurrentIndex(DesignTab);
  form_->reveal(problem.key);
  refusal_ = tr("This cannot be trained yet. %1").arg(sentence(problem.message));
  notice_->post(refusal_);
}

void MainWindow::leave() {
  recovery_.keepForNextTime();
  run_.stop();
  QCoreApplication::exit(1);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_.mayDiscard());
  if (!event->isAccepted()) return;
  run_.stop();
  QSettings().setValue("view/geometry", saveGeometry());
}

// Queued, since a question asked during a drop would hold up the program that it came from.
void MainWindow::take(const QMimeData& data) {
  if (const QString file = fileIn(data); !file.isEmpty())
    QTimer::singleShot(0, this, [this, file] { open(file); });
  else if (data.hasImage())
    files_.usePictureAsTarget(data.imageData().value<QImage>());
  else
    notice_->tell(tr("The clipboard holds no picture and no file."));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!fileIn(*event->mimeData()).isEmpty() || event->mimeData()->hasImage()) acceptAsCopy(event);
}

void MainWindow::dropEvent(QDropEvent* event) {
  acceptAsCopy(event);
  take(*event->mimeData());
}

}  // namespace kiln::ui
