#pragma once

#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

class FigureView;
class GatePicker;

/// Every gate on a map, and one of them in detail.
class GatesWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit GatesWorkspace(RunController& run);

 private:
  void refresh() override;
  void showGate();

  GatePicker* picker_;
  FigureView* gate_;
  FigureView* history_;
  FigureView* use_;
  std::shared_ptr<const GateProbe> shown_;
};

}  // namespace kiln::ui
