#pragma once

#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

class FigureView;

/// The plots of a family's own choosing, such as what oscillators have tuned themselves to.
class PlotsWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit PlotsWorkspace(RunController& run);

 private:
  void refresh() override;

  std::array<FigureView*, 3> views_;
};

}  // namespace kiln::ui
