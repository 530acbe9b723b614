#pragma once

#include "ui/document/run_controller.h"
#include "ui/workspaces/links.h"

/// Workspaces whose content depends on the kind of model: the run's, or without a run the document's.
namespace kiln::ui {

const Experiment& shownExperiment(const Document& document, const RunController& run);
QWidget* makeTrainPage(const Document& document, RunController& run, const Links& links);
QWidget* makeInspectPage(const Document& document, RunController& run);

}  // namespace kiln::ui
