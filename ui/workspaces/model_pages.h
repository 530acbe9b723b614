#pragma once

#include "ui/document/run_controller.h"

/// Workspaces whose content depends on the kind of model: the run's, or without a run the document's.
namespace kiln::ui {

const Experiment& shownExperiment(const Document& document, const RunController& run);
QWidget* makeTrainPage(const Document& document, RunController& run);
QWidget* makeInspectPage(const Document& document, RunController& run);

}  // namespace kiln::ui
