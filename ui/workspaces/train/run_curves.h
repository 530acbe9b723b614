#pragma once

#include "engine/train/verdict.h"
#include "ui/document/run_controller.h"
#include "ui/plots/chart.h"
#include "ui/widgets/widgets.h"

/// What both kinds of Train workspace show of a run.
namespace kiln::ui {

/// The values of a column that is measured only now and then.
Series checkedSeries(const Metrics& metrics, const std::string& column, const QString& name, Hue hue, double scale = 1);
std::vector<ChartData::Note> eventMarks(const RunController& run);
/// Without a run, the tile says how to get one.
void showVerdict(Tile& tile, const RunController& run, const std::function<Verdict()>& diagnose);

}  // namespace kiln::ui
