#include "ui/workspaces/train/run_curves.h"

#include <cmath>

namespace kiln::ui {

Series checkedSeries(const Metrics& metrics, const std::string& column, const QString& name, Hue hue, double scale) {
  Series series{name, hue};
  const std::vector<double>& values = metrics.column(column);
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    series.x.push_back(static_cast<double>(i + 1));
    series.y.push_back(scale * values[i]);
  }
  return series;
}

std::vector<ChartData::Note> eventMarks(const RunController& run) {
  std::vector<ChartData::Note> marks;
  for (const RunEvent& event : run.events())
    marks.push_back({static_cast<double>(event.iteration), QString::fromStdString(event.text)});
  return marks;
}

QString curveHint(const RunController& run) {
  return run.state() == RunController::State::ModelFile ? QObject::tr("A model file has no history.")
                                                        : QObject::tr("Press Train to watch it learn.");
}

}  // namespace kiln::ui
