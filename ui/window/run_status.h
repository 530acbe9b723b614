#pragma once

#include <QStatusBar>

#include "ui/document/run_controller.h"

class QLabel;
class QProgressBar;

namespace kiln::ui {

/// The run's progress, pace and device.
class RunStatusBar final : public QStatusBar {
  Q_OBJECT

 public:
  explicit RunStatusBar(const RunController& run);

 private:
  [[nodiscard]] QStringList describeRun() const;
  void refresh();

  const RunController& run_;
  QLabel* text_;
  QProgressBar* progress_;
};

}  // namespace kiln::ui
