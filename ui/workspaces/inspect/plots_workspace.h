#pragma once

#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

class FigureView;

/// What the oscillators of a LinOSS model have tuned themselves to.
class OscillatorsWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit OscillatorsWorkspace(RunController& run);

 private:
  void refresh() override;

  FigureView* disc_;
  FigureView* halfLives_;
  FigureView* response_;
};

}  // namespace kiln::ui
