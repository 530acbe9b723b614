#pragma once

#include <QWidget>

#include "ui/document/run_controller.h"

namespace kiln::ui {

class FigureView;
class Tile;

/// The model's diagram, the task, and what the experiment will cost.
class DesignWorkspace final : public QWidget {
  Q_OBJECT

 public:
  DesignWorkspace(Document& document, const Devices& devices, const RunController& run);

 Q_SIGNALS:

  void importAsked(bool folder);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  void measure();
  void showParts();
  void showAutomatonFacts();
  void showDataFacts();
  void showSize();

  Document& document_;
  const Devices& devices_;
  const RunController& run_;
  Tile* readiness_;
  Tile* size_;
  Tile* time_;
  FigureView* preview_;
  FigureView* balance_;
  QWidget* target_;
  QWidget* layers_;
  QWidget* stack_;
  QTimer settle_;  // Timing waits for a pause in the editing.
  Background<std::pair<QString, QString>> timing_;
};

}  // namespace kiln::ui
