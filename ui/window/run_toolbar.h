#pragma once

#include <QToolBar>

#include "ui/document/run_controller.h"

class QComboBox;

namespace kiln::ui {

/// The actions that drive the run, and the choice of device.
class RunToolBar final : public QToolBar {
  Q_OBJECT

 public:
  /// `middle` stands between the two.
  RunToolBar(RunController& run, Devices& devices, QWidget* middle);

  [[nodiscard]] QList<QAction*> runActions() const { return {train_, pause_, step_, stop_}; }
  /// Also redraws the icons, for a new theme.
  void refresh();

 Q_SIGNALS:
  /// A new run is wanted: paused after one step, or not.
  void trainAsked(bool paused);

 private:
  void listDevices();

  RunController& run_;
  Devices& devices_;
  QAction* train_;
  QAction* pause_;
  QAction* step_;
  QAction* stop_;
  QComboBox* device_;
};

}  // namespace kiln::ui
