#pragma once

#include <QWidget>

#include "ui/document/run_controller.h"

namespace kiln::ui {

/// A workspace that shows the run. Only while it is visible are its probes computed and its figures made.
class RunWorkspace : public QWidget {
  Q_OBJECT

 protected:
  RunWorkspace(RunController& run, std::set<std::string> probes);

  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  [[nodiscard]] const RunController& run() const { return run_; }
  virtual void refresh() = 0;

 private:
  RunController& run_;
  std::set<std::string> probes_;
};

}  // namespace kiln::ui
