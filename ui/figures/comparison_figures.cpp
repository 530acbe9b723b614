#include "ui/figures/comparison_figures.h"

#include <QObject>

#include <algorithm>
#include <numeric>

#include "engine/base/numbers.h"
#include "ui/plots/chart.h"

namespace kiln::ui {

FigurePtr comparisonCurves(const Comparison& comparison, std::vector<size_t> chosen, const std::string& column,
                           bool asBands) {
  if (chosen.empty()) {
    chosen.resize(comparison.runs.size());
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  std::map<size_t, RunRecords> groups;
  for (const size_t run : chosen) {
    if (comparison.runs[run]->curves.contains(column)) groups[comparison.groupOf[run]].push_back(comparison.runs[run]);
  }
  if (groups.empty()) return nullptr;
  const QString name = QString::fromStdString(column).replace('_', ' ');
  ChartData chart{.title = asBands ? QObject::tr("Median and quartiles") : QObject::tr("Each run"),
                  .xLabel = QObject::tr("iteration"),
                  .yLabel = name,
                  .logY = column.ends_with("loss") || column == "gradient_norm" || column == "wrong"};
  // More lines than this can neither be told apart nor drawn at once.
  constexpr size_t mostLines = 16;
  const size_t each = std::max<size_t>(1, mostLines / std::min<size_t>(groups.size(), hueCount));
  size_t shown = 0;
  size_t all = 0;
  for (size_t rank = 0; const auto& [group, runs] : groups) {
    all += runs.size();
    if (rank == hueCount) continue;
    const Hue hue = hueAt(comparison.groups.size() <= hueCount ? group : rank);
    const QString label = QString::fromStdString(comparison.groups[group].label);
    ++rank;
    shown += asBands ? runs.size() : std::min(each, runs.size());
    if (asBands) {
      const Band band = bandOf(runs, column);
      chart.series.push_back({label, hue, band.median, band.iterations, band.low, band.high});
    }
    for (size_t i = 0; !asBands && i < std::min(each, runs.size()); ++i) {
      const Band own = bandOf({runs[i]}, column);
      chart.series.push_back({.name = label + ", " + QString::fromStdString(runs[i]->folder.filename()),
                              .hue = hue,
                              .y = own.median,
                              .x = own.iterations,
                              .legend = i == 0 ? label : ""});
    }
  }
  if (shown < all) chart.title += QObject::tr(" (%1 of %2 runs)").arg(shown).arg(all);
  return std::make_shared<Chart>(std::move(chart));
}

FigurePtr outcomeFigure(const Comparison& comparison) {
  std::string measure;
  for (const char* candidate : {"wrong", "test_accuracy", "validation_accuracy", "test_rmse", "validation_rmse"}) {
    if (measure.empty() &&
        std::ranges::any_of(comparison.runs, [&](const auto& run) { return run->summary.best.contains(candidate); }))
      measure = candidate;
  }
  if (measure.empty()) return nullptr;
  const bool solving = measure == "wrong";
  const QString name = solving ? QObject::tr("% of seeds") : QString::fromStdString(measure).replace('_', ' ');
  ChartData chart{.title = solving ? QObject::tr("Solved") : QObject::tr("Median %1").arg(name),
                  .xLabel = QObject::tr("group"),
                  .yLabel = name,
                  .series = {{name}},
                  .bars = true};
  for (const RunGroup& group : comparison.groups) {
    std::vector<double> values;
    for (const RunSummary& run : group.runs) {
      if (run.best.contains(measure) && run.status != RunStatus::Running)
        values.push_back(solving ? 100 * int{run.solved} : run.best.at(measure));
    }
    if (values.empty()) continue;
    chart.categories << QString::fromStdString(group.label);
    chart.series[0].y.push_back(solving ? std::accumulate(values.begin(), values.end(), 0.0) / countOf(values)
                                        : median(values));
  }
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace kiln::ui
