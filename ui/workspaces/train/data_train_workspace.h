#pragma once

#include "ui/workspaces/links.h"
#include "ui/workspaces/run_workspace.h"

class QComboBox;

namespace kiln::ui {

class FigureView;
class VerdictPanel;

/// Train, for a model that learns from data.
class DataTrainWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  DataTrainWorkspace(RunController& run, const Links& links);

 private:
  void refresh() override;
  void showCurves();
  void showFit();

  VerdictPanel* verdict_;
  FigureView* loss_;
  FigureView* measure_;
  FigureView* fit_;
  FigureView* detail_;
  QComboBox* part_;
};

}  // namespace kiln::ui
