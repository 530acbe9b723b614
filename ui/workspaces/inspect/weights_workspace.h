#pragma once

#include "ui/workspaces/run_workspace.h"

class QComboBox;

namespace kiln::ui {

class FigureView;

/// Each parameter of a model that learns from data, beside its gradient.
class WeightsWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit WeightsWorkspace(RunController& run);

 private:
  void refresh() override;

  QComboBox* choice_;
  FigureView* values_;
  FigureView* gradient_;
  FigureView* norms_;
  FigureView* histogram_;
};

}  // namespace kiln::ui
