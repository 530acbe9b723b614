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

void showVerdict(Tile& tile, const RunController& run, const std::function<Verdict()>& diagnose) {
  if (run.state() == RunController::State::None) {
    tile.set(QObject::tr("No run yet"), QObject::tr("Press Train, or open a run folder."));
    return;
  }
  const Verdict verdict = diagnose();
  using enum Verdict::State;
  const char* role = verdict.state == Solved                                                              ? "good"
                     : verdict.state == Diverged                                                          ? "bad"
                     : verdict.state == Starting || verdict.state == Learning || verdict.state == Stopped ? "heading"
                                                                                                          : "warn";
  tile.set(QString::fromStdString(verdict.title), QString::fromStdString(verdict.advice), role);
}

}  // namespace kiln::ui
