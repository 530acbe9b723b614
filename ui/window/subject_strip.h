#pragma once

#include <QFrame>

#include "ui/document/run_controller.h"

class QComboBox;
class QLabel;
class QProgressBar;

namespace kiln::ui {

/// Names the run that every workspace shows, and which of its models.
class SubjectStrip final : public QFrame {
  Q_OBJECT

 public:
  SubjectStrip(const Document& document, RunController& run);

 private:
  [[nodiscard]] QStringList describeRun() const;
  [[nodiscard]] QStringList describeProgress() const;
  void showRun();
  void showModels();
  void showChanges();

  const Document& document_;
  RunController& run_;
  QLabel* name_;
  QLabel* text_;
  QLabel* changes_;
  QProgressBar* progress_;
  QComboBox* model_;
};

}  // namespace kiln::ui
