#pragma once

#include "ui/workspaces/links.h"
#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

class FigureView;
class RolloutView;
class VerdictPanel;

/// Train, for an automaton.
class TrainWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  TrainWorkspace(RunController& run, const Links& links);

 private:
  void refresh() override;
  void showLoss();

  VerdictPanel* verdict_;
  RolloutView* rollout_;
  FigureView* loss_;
  FigureView* gates_;
  std::shared_ptr<const GateProbe> shownGates_;
};

}  // namespace kiln::ui
