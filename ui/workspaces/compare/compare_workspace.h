#pragma once

#include <QTimer>
#include <QWidget>

#include "engine/runs/run_records.h"
#include "ui/document/document.h"
#include "ui/document/sweep_queue.h"

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace kiln::ui {

class TaskCharts;
class TextTable;

/// The runs in a folder, as tables and as curves. It keeps up with the folder while it is visible.
class CompareWorkspace final : public QWidget {
  Q_OBJECT

 public:
  CompareWorkspace(const Document& document, const Devices& devices);
  void openFolder(const QString& folder);
  [[nodiscard]] const Comparison& comparison() const { return *comparison_; }

 Q_SIGNALS:
  void openAsked(const QString& run);
  void failed(const QString& message);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Reading {
    std::shared_ptr<const Comparison> comparison;
    size_t missing = 0;  ///< Runs that a sweep still lacks.
  };

  QWidget* makeTables();
  void read();
  void take(const Reading& reading);
  void showTables();
  void showCurves();
  void exportTable();

  SweepQueue queue_;
  Path folder_;
  std::shared_ptr<const Comparison> comparison_ = std::make_shared<Comparison>(RunRecords());
  QLabel* place_;
  QPushButton* finish_;
  TaskCharts* charts_;
  QComboBox* column_;
  QComboBox* style_;
  TextTable* runs_;
  TextTable* groups_;
  QStackedWidget* tables_;
  QTimer timer_;
  Background<Reading> reader_;
};

}  // namespace kiln::ui
