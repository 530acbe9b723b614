#pragma once

#include "ui/document/run_controller.h"

/// Workspaces whose content depends on the kind of model: the run's, or without a run the document's.
namespace kiln::ui {

const Experiment& shownExperiment(const Document& document, const RunController& run);
/// It shows the one that suits the model.
QWidget* eitherPage(const Document& document, const RunController& run, QWidget* forAutomata, QWidget* forData);
QWidget* makeInspectPage(const Document& document, RunController& run);

}  // namespace kiln::ui
