#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>

#include "engine/experiment/presets.h"
#include "ui/forms/settings_form.h"
#include "ui/plots/figure_view.h"
#include "ui/widgets/widgets.h"
#include "ui/window/help.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"
#include "ui/workspaces/play/play_workspace.h"

namespace kiln::ui {
namespace {

/// A menu that is filled each time it opens.
QMenu* addLiveMenu(QMenu* parent, const QString& title, const QString& ifEmpty,
                   const std::function<void(QMenu*)>& fill) {
  QMenu* menu = parent->addMenu(title);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [=] {
    menu->clear();
    fill(menu);
    if (menu->isEmpty()) menu->addAction(ifEmpty)->setEnabled(false);
  });
  return menu;
}

QString presetLabel(const ModelFamily::Preset& preset) {
  try {
    const QString name = QString::fromStdString(loadExperiment(presetFile(preset.name), {}, false).name);
    return preset.group == ModelFamily::Preset::Group::Published ? QObject::tr("As published: %1").arg(name) : name;
  } catch (const InputError&) {
    return QString::fromStdString(preset.name);  // Opening it says what is wrong.
  }
}

}  // namespace

void MainWindow::addFileMenu() {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&New experiment"), QKeySequence::New, &files_, &FileCommands::createExperiment);
  file->addAction(tr("&Open…"), QKeySequence::Open, &files_, &FileCommands::browseForAnything);
  file->addAction(tr("Open &run…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, &files_, &FileCommands::browseForRun);
  addLiveMenu(file, tr("Open re&cent"), tr("No experiment yet"), [this](QMenu* menu) {
    for (const QString& path : Recent::list(Recent::Kind::Experiment))
      menu->addAction(QString(path).replace('&', "&&"), this, [this, path] { open(path); });
  });
  addLiveMenu(file, tr("Open &preset"), {}, [this](QMenu* menu) {
    for (const ModelFamily::Preset& preset : presets())
      menu->addAction(presetLabel(preset), this,
                      [this, preset] { open(QString::fromStdString(presetFile(preset.name))); });
  });
  named(file->addAction(tr("&Import data…"), Qt::CTRL | Qt::Key_I, this, [this] { files_.browseForData(false); }),
        "import");
  file->addAction(tr("Import a fol&der…"), this, [this] { files_.browseForData(true); });
  file->addSeparator();
  named(file->addAction(tr("&Save"), QKeySequence::Save, &files_, &FileCommands::save), "save");
  named(file->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &files_, &FileCommands::saveAs), "saveAs");
  file->addSeparator();
  file->addActions({exports_.model, exports_.page, exports_.gif, exports_.strip});
  const auto listFigures = [this](QMenu* menu) {
    for (FigureView* view : centralWidget()->findChildren<FigureView*>()) {
      if (view->figure() && view->isVisible())
        menu->addAction(view->accessibleName() + "…", view, &FigureView::openExportDialog);
    }
  };
  named(addLiveMenu(file, tr("&Export figure"), tr("This workspace shows no figure"), listFigures), "exportMenu");
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

// In Play these are about the world. They change a setting only where the settings can be seen.
void MainWindow::addEditMenu() {
  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  QUndoStack* history = &document_.history();
  QAction* undo = named(
      edit->addAction({}, QKeySequence::Undo, this,
                      [this, history] { playsWorld() ? play_.send(&automata::Playground::undo) : history->undo(); }),
      "undo");
  QAction* redo = named(
      edit->addAction({}, this,
                      [this, history] { playsWorld() ? play_.send(&automata::Playground::redo) : history->redo(); }),
      "redo");
  redo->setShortcuts(QKeySequence::Redo);
  const auto refresh = [=, this] {
    const bool showsSettings = isOn(DesignTab) || isOn(TrainTab);
    undo->setEnabled(playsWorld() || (showsSettings && history->canUndo()));
    redo->setEnabled(playsWorld() || (showsSettings && history->canRedo()));
    undo->setText(tr("&Undo %1").arg(playsWorld() ? tr("stroke") : history->undoText().toLower()));
    redo->setText(tr("&Redo %1").arg(playsWorld() ? tr("stroke") : history->redoText().toLower()));
  };
  connect(history, &QUndoStack::indexChanged, this, refresh);
  connect(tabs_, &QTabBar::currentChanged, this, refresh);
  connect(&run_, &RunController::stateChanged, this, refresh);
  refresh();
  edit->addSeparator();
  named(edit->addAction(tr("&Paste"), QKeySequence::Paste, this,
                        [this] {
                          const QMimeData* data = QGuiApplication::clipboard()->mimeData();
                          if (playsWorld() && (!data || (!data->hasImage() && !data->hasUrls())))
                            playPage_->paste();
                          else if (data)
                            take(*data);
                        }),
        "paste");
  edit->addAction(tr("&Find a setting"), QKeySequence::Find, this, [this] {
    if (!isOn(TrainTab)) tabs_->setCurrentIndex(DesignTab);
    form_->search();
  });
}

void MainWindow::addOtherMenus() {
  QMenu* run = menuBar()->addMenu(tr("&Run"));
  for (QAction* action : commands_.actions()) run->addAction(action ? action : run->addSeparator());

  QMenu* view = menuBar()->addMenu(tr("&View"));
  view->addActions(tabs_->actions());
  view->addSeparator();
  QAction* dark = named(view->addAction(tr("&Dark theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, this,
                                        [](bool on) {
                                          applyTheme(on);
                                          QSettings().setValue("view/dark", on);
                                        }),
                        "dark");
  dark->setCheckable(true);
  dark->setChecked(Colours::current().dark);
  addHelpMenu(menuBar());
}

}  // namespace kiln::ui
