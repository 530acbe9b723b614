#pragma once

#include "engine/train/probes.h"
#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

class FigureView;

/// Sheets of pictures of a family's own choosing, such as hidden channels and the pool.
class SheetsWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit SheetsWorkspace(RunController& run);

 private:
  void refresh() override;

  std::array<FigureView*, 2> views_;
  std::shared_ptr<const SheetProbe> shown_;
};

}  // namespace kiln::ui
