#pragma once

#include <QFrame>

#include "ui/window/run_commands.h"

class QComboBox;
class QPushButton;
class QToolButton;

namespace kiln::ui {

/// The button that drives the run, and the choice of device.
class RunToolBar final : public QFrame {
  Q_OBJECT

 public:
  /// `middle` stands between the two.
  RunToolBar(RunCommands& commands, Devices& devices, QWidget* middle);

 Q_SIGNALS:
  void devicesAsked();

 private:
  void listDevices();
  void chooseDevice();
  void refresh();

  RunCommands& commands_;
  Devices& devices_;
  QPushButton* next_;
  QToolButton* stop_;
  QToolButton* again_;
  QComboBox* device_;
};

}  // namespace kiln::ui
