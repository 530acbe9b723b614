#include "ui/workspaces/run_workspace.h"

namespace kiln::ui {

RunWorkspace::RunWorkspace(RunController& run, std::set<std::string> probes) : run_(run), probes_(std::move(probes)) {
  connect(&run, &RunController::progressed, this, [this] {
    if (isVisible()) refresh();
  });
}

void RunWorkspace::showEvent(QShowEvent* /*event*/) {
  run_.watch(probes_);
  refresh();
}

// The gates are cheap to probe, and their history should have no holes.
void RunWorkspace::hideEvent(QHideEvent* /*event*/) { run_.watch({GateProbe::name}); }

}  // namespace kiln::ui
