#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"
#include "ui/document/run_controller.h"
#include "ui/workspaces/links.h"

class QLabel;
class QPushButton;

namespace kiln::ui {

class FigureView;
class WorldView;

/// The world between its settings, and its target, trial and exports.
class PlayWorkspace final : public QWidget {
  Q_OBJECT

 public:
  PlayWorkspace(PlayController& play, const RunController& run, const Links& links);

  void paste();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void showTarget();
  void refresh();

  PlayController& play_;
  const RunController& run_;
  WorldView* view_;
  FigureView* target_;
  QLabel* error_;
  QLabel* why_;
  QPushButton* stay_;
  QWidget* growing_;
  std::pair<std::shared_ptr<const automata::Goal>, std::optional<int64_t>> shownTarget_;  // With the wrong cells.
};

}  // namespace kiln::ui
