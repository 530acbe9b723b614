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
  [[nodiscard]] QStringList captionFor(const automata::World& world);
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
  std::pair<std::shared_ptr<const automata::Goal>, QStringList> shownTarget_;  // With its caption.
  std::optional<int64_t> wrong_;
  int wrongSince_ = 0;
};

}  // namespace kiln::ui
