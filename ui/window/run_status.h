#pragma once

#include <QStatusBar>

#include "ui/document/run_controller.h"

class QComboBox;
class QLabel;
class QProgressBar;

namespace kiln::ui {

/// The run's progress, pace and device, and which of its models the window shows.
class RunStatusBar final : public QStatusBar {
  Q_OBJECT

 public:
  explicit RunStatusBar(RunController& run);

 private:
  [[nodiscard]] QStringList describeRun() const;
  void refresh();

  void showModelChoice();

  RunController& run_;
  QComboBox* model_;
  QLabel* text_;
  QProgressBar* progress_;
};

}  // namespace kiln::ui
