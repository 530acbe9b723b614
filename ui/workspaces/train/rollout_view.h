#pragma once

#include <QTimer>

#include "engine/automata/preview.h"
#include "ui/plots/figure_view.h"

class QCheckBox;
class QSlider;

namespace kiln::ui {

/// The target, the rollout in a loop, and where they differ. Moving the slider stops the loop.
class RolloutView final : public FigureView {
  Q_OBJECT

 public:
  RolloutView();

  /// It may be null. While a run trains, the loop takes fewer frames.
  void showProbe(std::shared_ptr<const automata::RolloutProbe> probe, const QString& model, bool training);

 private:
  void setLooping(bool looping);
  void tick();
  void refresh();

  std::shared_ptr<const automata::RolloutProbe> probe_;
  QString model_;
  QToolButton* loop_;
  QSlider* step_;
  QCheckBox* soft_;
  QTimer timer_;
  int rested_ = 0;  // Milliseconds at the last step.
};

}  // namespace kiln::ui
