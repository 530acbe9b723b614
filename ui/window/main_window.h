#pragma once

#include <QMainWindow>

#include "ui/document/play_controller.h"
#include "ui/document/recovery.h"
#include "ui/window/file_commands.h"
#include "ui/window/model_export.h"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace kiln::ui {

class Notice;
class RunToolBar;
class SettingsForm;
class SpectrumWorkspace;

/// Assembles the workbench.
class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  enum Tab : uint8_t {
    StartTab,
    DesignTab,
    TrainTab,
    InspectTab,
    PlayTab,
    SpectrumTab,
    CircuitTab,
    CompareTab,
    DevicesTab
  };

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
  void addFileMenu();
  void addOtherMenus();
  void showTab(int tab);
  void showApplicableTabs();
  void showTitle();
  void setDark(bool dark);
  [[nodiscard]] bool mayReplaceRun();
  void train(bool paused);

  Document document_;
  Devices devices_;
  RunController run_;
  PlayController play_;
  Recent recent_;
  FileCommands files_;
  Recovery recovery_;
  ModelExport export_;
  Notice* notice_;
  RunToolBar* toolBar_;
  SettingsForm* form_;
  QTabBar* tabs_;
  QStackedWidget* pages_;
  QSplitter* splitter_;
};

}  // namespace kiln::ui
