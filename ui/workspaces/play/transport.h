#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"

class QComboBox;
class QSlider;
class QSpinBox;
class QToolButton;

namespace kiln::ui {

class Segments;
class WorldView;

/// Below the world: its tools, and the controls that run it, step it and scrub through its history.
class Transport final : public QWidget {
  Q_OBJECT

 public:
  Transport(PlayController& play, WorldView& view);

 private:
  void seek(int step);
  void suitRule();
  void applyTool();
  void refresh();

  PlayController& play_;
  WorldView& view_;
  Segments* tool_;
  QSpinBox* size_;
  QToolButton* running_;
  QSlider* timeline_;
  QComboBox* speed_;
  bool showsRunning_ = false;
};

}  // namespace kiln::ui
