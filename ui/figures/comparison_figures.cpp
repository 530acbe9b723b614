#include "ui/figures/comparison_figures.h"

#include <numeric>

#include "engine/base/numbers.h"
#include "engine/experiment/experiment.h"
#include "ui/plots/chart.h"

namespace kiln::ui {
namespace {

std::map<size_t, RunRecords> byGroup(const Comparison& comparison, const std::vector<size_t>& runs) {
  std::map<size_t, RunRecords> groups;
  for (const size_t run : runs) groups[comparison.groupOf[run]].push_back(comparison.runs[run]);
  return groups;
}

std::map<std::string, QString> knownColumns() {
  std::map<std::string, QString> words{{"wrong", QObject::tr("Wrong values")},
                                       {"unmended_wrong", QObject::tr("Wrong before mending")},
                                       {"loss_grown", QObject::tr("Loss when grown")},
                                       {"loss_stayed", QObject::tr("Loss when left to run")},
                                       {"loss_healed", QObject::tr("Loss after a hole")},
                                       {"max_seconds", QObject::tr("Slowest, seconds")},
                                       {"solved_unmended", QObject::tr("Solved as trained")},
                                       {"solved_mended", QObject::tr("Solved by mending")}};
  for (Experiment& kind : everyKindOfExperiment()) {
    for (const Field& field : describe(kind))
      words.try_emplace(field.about.key, QString::fromStdString(field.about.label));
  }
  return words;
}

}  // namespace

QString columnInWords(const std::string& column) {
  static const std::map<std::string, QString> known = knownColumns();
  if (known.contains(column)) return known.at(column);
  if (column.starts_with("max_")) return QObject::tr("%1, highest").arg(columnInWords(column.substr(4)));
  const QString words = QString::fromStdString(column).replace('_', ' ').replace("rmse", "RMS error");
  return words.left(1).toUpper() + words.mid(1);
}

FigurePtr comparisonCurves(const Comparison& comparison, const std::vector<size_t>& runs, const std::string& column,
                           bool asBands) {
  const QString task = QString::fromStdString(comparison.tasks[comparison.taskOf[runs.front()]]);
  ChartData chart{.title = task,
                  .xLabel = QObject::tr("iteration"),
                  .yLabel = columnInWords(column).toLower(),
                  .logY = column.find("loss") != std::string::npos || column == "gradient_norm" || column == "wrong"};
  for (size_t rank = 0; auto& [group, members] : byGroup(comparison, runs)) {
    const Hue hue = hueAt(rank++);
    const QString label = QString::fromStdString(comparison.groups[group].label);
    std::erase_if(members, [&](const auto& run) { return !run->curves.contains(column); });
    if (asBands && !members.empty()) {
      const Band band = bandOf(members, column);
      chart.series.push_back({label, hue, band.median, band.iterations, band.low, band.high});
      continue;
    }
    for (const auto& run : members) {
      const Band own = bandOf({run}, column);
      chart.series.push_back({.name = label + ", " + QString::fromStdString(run->folder.filename()),
                              .hue = hue,
                              .y = own.median,
                              .x = own.iterations,
                              .legend = label});
    }
  }
  return chart.series.empty() ? nullptr : std::make_shared<Chart>(std::move(chart));
}

FigurePtr outcomeFigure(const Comparison& comparison, const std::vector<size_t>& runs) {
  std::string measure;
  for (const char* candidate :
       {"wrong", "loss_grown", "test_accuracy", "validation_accuracy", "test_rmse", "validation_rmse"}) {
    const auto hasIt = [&](size_t run) { return comparison.runs[run]->summary.best.contains(candidate); };
    if (measure.empty() && std::ranges::any_of(runs, hasIt)) measure = candidate;
  }
  if (measure.empty()) return nullptr;
  const bool solving = measure == "wrong" || measure == "loss_grown";
  const auto isMended = [&](size_t run) { return comparison.runs[run]->summary.mending.gates > 0; };
  const QString solved =
      std::ranges::any_of(runs, isMended) ? QObject::tr("Solved, some by mending") : QObject::tr("Solved");
  const QString name = solving ? QObject::tr("% of seeds") : QObject::tr("median");
  ChartData chart{.title = solving ? solved : columnInWords(measure),
                  .xLabel = QObject::tr("group"),
                  .yLabel = name,
                  .series = {{name}},
                  .bars = true};
  for (const auto& [group, members] : byGroup(comparison, runs)) {
    std::vector<double> values;
    for (const auto& run : members) {
      const RunSummary& summary = run->summary;
      if (summary.best.contains(measure) && summary.status != RunStatus::Running)
        values.push_back(solving ? 100 * int{summary.solved} : summary.best.at(measure));
    }
    if (values.empty()) continue;
    chart.categories << QString::fromStdString(comparison.groups[group].label);
    chart.series[0].y.push_back(solving ? std::accumulate(values.begin(), values.end(), 0.0) / countOf(values)
                                        : median(values));
  }
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace kiln::ui
