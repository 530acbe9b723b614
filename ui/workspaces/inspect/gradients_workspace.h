#pragma once

#include "ui/workspaces/run_workspace.h"

class QComboBox;

namespace kiln::ui {

class FigureView;
class Tile;

/// The gates' gradients, and the measures that tell the plateau from the gap between soft and hard.
class GradientsWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit GradientsWorkspace(RunController& run);

 private:
  void refresh() override;
  void showMeasures();
  void showNetworkGap();
  void showGradients();
  void showHistogram();

  Tile* passThrough_;
  Tile* cancellation_;
  Tile* gap_;
  FigureView* byLayer_;
  FigureView* byStep_;
  FigureView* histogram_;
  QComboBox* histogramOf_;
  std::shared_ptr<const GateProbe> gates_;
  std::shared_ptr<const GradientProbe> gradients_;
};

}  // namespace kiln::ui
