#pragma once

#include <QFrame>

#include "ui/document/play_controller.h"

class QPushButton;

namespace kiln::ui {

class FigureView;
class Tile;

/// The verdict and the curve of a trial. It is hidden while there is none.
class TrialsPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit TrialsPanel(PlayController& play);

  /// The buttons that start them, for the workspace to place.
  [[nodiscard]] QWidget* makeButtons();

 private:
  void refresh();

  PlayController& play_;
  Tile* verdict_;
  FigureView* curve_;
  QPushButton* film_;
  std::shared_ptr<const automata::TrialResult> shown_;
};

}  // namespace kiln::ui
