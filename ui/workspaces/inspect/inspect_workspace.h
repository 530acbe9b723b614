#pragma once

#include "ui/workspaces/run_workspace.h"

class QComboBox;

namespace kiln::ui {

class FigureView;
class GatePicker;
class Tile;

/// Logits and gradients, down to one gate, and the measures that tell the plateau from the gap.
class InspectWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  explicit InspectWorkspace(RunController& run);

 private:
  void refresh() override;
  void showMeasures();
  void showGradients();
  void showHistogram();
  void showGate();

  Tile* passThrough_;
  Tile* cancellation_;
  Tile* gap_;
  GatePicker* picker_;
  FigureView* gate_;
  FigureView* history_;
  FigureView* byLayer_;
  FigureView* byStep_;
  FigureView* histogram_;
  QComboBox* histogramOf_;
  std::shared_ptr<const GateProbe> shown_;
};

}  // namespace kiln::ui
