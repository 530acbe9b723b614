#pragma once

#include "ui/workspaces/run_workspace.h"

class QComboBox;

namespace kiln::ui {

class FigureView;
class Tile;

/// Train, for a model that learns from data.
class DataTrainWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit DataTrainWorkspace(RunController& run);

 private:
  void refresh() override;
  void showCurves();
  void showFit();

  Tile* verdict_;
  FigureView* loss_;
  FigureView* measure_;
  FigureView* fit_;
  FigureView* detail_;
  QComboBox* part_;
};

}  // namespace kiln::ui
