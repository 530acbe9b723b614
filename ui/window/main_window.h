#pragma once

#include <QMainWindow>

#include "ui/document/play_controller.h"
#include "ui/document/recovery.h"
#include "ui/window/exports.h"
#include "ui/window/file_commands.h"
#include "ui/window/run_commands.h"
#include "ui/window/workspace_tabs.h"

class QMimeData;
class QStackedWidget;

namespace kiln::ui {

class CasesWorkspace;
class Notice;
class PlayWorkspace;
class SettingsForm;
class SpectrumWorkspace;

/// Assembles the workbench.
class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(DeviceAccess access);
  ~MainWindow() override;

  bool open(const QString& path) { return files_.open(path); }
  /// Ends the program without a question, as when its terminal closes: the run gets a checkpoint, and unsaved changes
  /// are offered the next time.
  void leave();

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const RunController& run() const { return run_; }
  [[nodiscard]] const PlayController& play() const { return play_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addWorkspaces();
  void routeFiles(SpectrumWorkspace& spectrum);
  void connectRun();
  // These are in menus.cpp.
  void addFileMenu();
  void addEditMenu();
  void addOtherMenus();

  [[nodiscard]] bool isOn(Tab tab) const { return tabs_->currentIndex() == tab; }
  [[nodiscard]] bool playsWorld() const;
  [[nodiscard]] bool showsAnswers() const { return isOn(PlayTab) && !playsWorld() && run_.snapshot().model; }
  void showTab(int tab);
  void showTitle();
  void showRefusal(const Problem& problem);
  /// A file or a picture that was dropped or pasted.
  void take(const QMimeData& data);

  Document document_;
  Devices devices_;
  RunController run_;
  PlayController play_;
  Recent recent_;
  FileCommands files_;
  RunCommands commands_;
  Recovery recovery_;
  Exports exports_;
  Notice* notice_ = nullptr;
  SettingsForm* form_ = nullptr;
  WorkspaceTabs* tabs_ = nullptr;
  QStackedWidget* pages_ = nullptr;
  PlayWorkspace* playPage_ = nullptr;
  CasesWorkspace* casesPage_ = nullptr;
  QString refusal_;
};

}  // namespace kiln::ui
