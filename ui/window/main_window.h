#pragma once

#include <QMainWindow>

#include "ui/window/file_commands.h"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace kiln::ui {

class Notice;
class RunToolBar;
class SettingsForm;

/// Assembles the workbench.
class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  enum Tab : uint8_t { StartTab, DesignTab, TrainTab, InspectTab, DevicesTab };

  explicit MainWindow(DeviceAccess access);
  ~MainWindow() override;

  bool open(const QString& path) { return files_.open(path); }
  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const RunController& run() const { return run_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addWorkspaces();
  void addFileMenu();
  void addOtherMenus();
  void showTab(int tab);
  void showTitle();
  void setDark(bool dark);
  void train(bool paused);

  Document document_;
  Devices devices_;
  RunController run_;
  Recent recent_;
  FileCommands files_;
  Notice* notice_;
  RunToolBar* toolBar_;
  SettingsForm* form_;
  QTabBar* tabs_;
  QStackedWidget* pages_;
  QSplitter* splitter_;
};

}  // namespace kiln::ui
