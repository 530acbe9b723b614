#pragma once

#include "ui/workspaces/run_workspace.h"

class QCheckBox;
class QSlider;

namespace kiln::ui {

class FigureView;
class Tile;

class TrainWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit TrainWorkspace(RunController& run);

 private:
  void refresh() override;

  void showLoss();
  void showGrids();
  void showGates();

  Tile* verdict_;
  FigureView* loss_;
  FigureView* grids_;
  FigureView* gates_;
  FigureView* gateUse_;
  QWidget* gateViews_;
  QSlider* step_;
  QCheckBox* markErrors_;
};

}  // namespace kiln::ui
