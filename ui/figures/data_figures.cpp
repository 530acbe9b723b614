#include "ui/figures/data_figures.h"

#include <QObject>

#include <algorithm>

#include "engine/base/numbers.h"
#include "ui/figures/picture_sheets.h"
#include "ui/plots/histogram.h"
#include "ui/plots/matrix_figure.h"
#include "ui/plots/scatter.h"

namespace kiln::ui {
namespace {

using data::Goal;

QStringList namesOf(const std::vector<std::string>& words) {
  QStringList names;
  for (const std::string& word : words) names << QString::fromStdString(word);
  return names;
}

FigurePtr forecastPreview(const data::Dataset& dataset) {
  ChartData chart{.title = QObject::tr("The series"),
                  .xLabel = QObject::tr("window"),
                  .yLabel = QString::fromStdString(dataset.schema.target),
                  .fromZero = false};
  double place = 0;
  for (const data::Dataset::Part* part : {&dataset.train, &dataset.validation, &dataset.test}) {
    if (part->count() == 0) continue;
    Series& series = chart.series.emplace_back(Series{QString::fromStdString(part->name), hueAt(chart.series.size())});
    for (int index = 0; index < part->count(); ++index) {
      series.x.push_back(++place);
      series.y.push_back(part->raw.targetOrigin + part->raw.targetsOf(index)[0]);
    }
  }
  return std::make_shared<Chart>(std::move(chart));
}

FigurePtr columnsPreview(const data::Dataset& dataset) {
  const data::Schema& schema = dataset.schema;
  const bool classes = schema.goal == Goal::Classify;
  const bool second = classes && schema.channels.size() > 1;
  Scatter::Data data{QObject::tr("Training cases"), QString::fromStdString(schema.channels[0].name),
                     QString::fromStdString(second ? schema.channels[1].name : schema.target)};
  for (const QString& name : classes ? namesOf(schema.classes).mid(0, hueCount) : QStringList{QObject::tr("case")})
    data.series.push_back({name, hueAt(data.series.size())});
  for (int index = 0; index < dataset.train.count(); index += 1 + dataset.train.count() / 2000) {
    const auto group = static_cast<size_t>(classes ? dataset.train.encoded.targets[index] : 0);
    if (group >= data.series.size()) continue;
    const data::Cases& raw = dataset.train.raw;
    const std::span<const float> row = raw.series(index);
    data.series[group].x.push_back(raw.origin(0) + row[0]);
    data.series[group].y.push_back(second    ? raw.origin(1) + row[1]
                                   : classes ? static_cast<double>(group)
                                             : raw.targetOrigin + raw.targets[index]);
  }
  return std::make_shared<Scatter>(std::move(data));
}

FigurePtr bitsPreview(const data::Cases& cases) {
  const int rows = std::min(cases.count(), 24);
  std::vector<float> bits;
  for (int64_t row = 0; row < rows; ++row)
    std::ranges::copy(cases.series(static_cast<int>(row * cases.count() / rows)), std::back_inserter(bits));
  return std::make_shared<MatrixFigure>(MatrixFigure::Data{QObject::tr("Some cases, as bits"),
                                                           Array({rows, cases.channels}, bits), QObject::tr("case"),
                                                           QObject::tr("input")});
}

/// [true class, predicted class], with a last row for classes that training never saw, if there are any.
Array confusionOf(const data::Schema& schema, const supervised::Fit& fit) {
  const int64_t classes = schema.outputs();
  Array counts({DType::F32, {classes + int{std::ranges::min(fit.truth) < 0}, classes}});
  for (size_t i = 0; i < fit.truth.size(); ++i)
    ++counts
          .floats()[(fit.truth[i] < 0 ? classes : std::lround(fit.truth[i])) * classes + std::lround(fit.predicted[i])];
  return counts;
}

}  // namespace

FigurePtr dataPreview(const data::Dataset& dataset) {
  const data::Schema& schema = dataset.schema;
  if (schema.isOfPictures()) return trainingSheet(dataset);
  if (schema.goal == Goal::Forecast) return forecastPreview(dataset);
  if (schema.length == 1 && schema.encoding != data::Encoding::Scaled) return bitsPreview(dataset.train.encoded);
  if (schema.length == 1) return columnsPreview(dataset);
  const data::Cases& cases = dataset.train.raw;
  ChartData chart{.title = QObject::tr("Some training cases"),
                  .xLabel = QObject::tr("step"),
                  .yLabel = QString::fromStdString(schema.channels[0].name),
                  .fromZero = false};
  for (int index = 0; index < cases.count() && chart.series.size() < 4; ++index) {
    const QString label = QString::fromStdString(cases.labels[index]);
    if (std::ranges::count(chart.series, label, &Series::name) > 0) continue;
    Series& series = chart.series.emplace_back(Series{label, hueAt(chart.series.size())});
    for (int64_t step = 0; step < cases.length(index); ++step) {
      const float value = cases.series(index)[step * cases.channels];
      if (std::isnan(value)) continue;
      series.x.push_back(static_cast<double>(step));
      series.y.push_back(cases.origin(0) + value);
    }
  }
  return std::make_shared<Chart>(std::move(chart));
}

FigurePtr dataBalance(const data::Dataset& dataset) {
  const data::Schema& schema = dataset.schema;
  if (const data::Cases& raw = dataset.train.raw; schema.goal != Goal::Classify) {
    QString name = QString::fromStdString(schema.target);
    if (raw.targetOrigin != 0) name = QObject::tr("%1, counted from %2").arg(name).arg(raw.targetOrigin, 0, 'g', 12);
    return histogram(name, raw.targets, QObject::tr("Training targets"));
  }
  std::vector<double> counts(schema.classes.size());
  for (const float label : dataset.train.encoded.targets) ++counts[static_cast<size_t>(label)];
  return std::make_shared<Chart>(ChartData{.title = QObject::tr("Class balance"),
                                           .xLabel = QObject::tr("class"),
                                           .series = {{QObject::tr("training cases"), Hue::Blue, counts}},
                                           .bars = true,
                                           .categories = namesOf(schema.classes)});
}

FigurePtr fitFigure(const data::Schema& schema, const supervised::Fit& fit) {
  const QString part = QString::fromStdString(fit.part);
  if (schema.goal != Goal::Classify) {
    const QString target = QString::fromStdString(schema.target);
    return std::make_shared<Scatter>(Scatter::Data{QObject::tr("Predictions, %1").arg(part),
                                                   QObject::tr("true %1").arg(target),
                                                   QObject::tr("predicted"),
                                                   {{part, Hue::Blue, fit.predicted, fit.truth}},
                                                   Scatter::Guide::Diagonal});
  }
  if (schema.outputs() > 1000) return nullptr;
  const QStringList names = namesOf(schema.classes);
  return std::make_shared<MatrixFigure>(
      MatrixFigure::Data{QObject::tr("Confusion, %1").arg(part), confusionOf(schema, fit), QObject::tr("true"),
                         QObject::tr("predicted"), names + QStringList{QObject::tr("(unseen)")}, names});
}

FigurePtr fitDetail(const data::Schema& schema, const supervised::Fit& fit) {
  const QString part = QString::fromStdString(fit.part);
  if (schema.goal == Goal::Classify) {
    std::vector<double> found(schema.classes.size()), cases(found);
    for (size_t i = 0; i < fit.truth.size(); ++i) {
      if (fit.truth[i] < 0) continue;
      ++cases[std::lround(fit.truth[i])];
      found[std::lround(fit.truth[i])] += fit.truth[i] == fit.predicted[i] ? 100 : 0;
    }
    for (size_t i = 0; i < found.size(); ++i) found[i] /= std::max(cases[i], 1.0);
    return std::make_shared<Chart>(ChartData{.title = QObject::tr("Recall, %1").arg(part),
                                             .xLabel = QObject::tr("class"),
                                             .yLabel = "%",
                                             .series = {{QObject::tr("found"), Hue::Blue, found}},
                                             .bars = true,
                                             .categories = namesOf(schema.classes)});
  }
  const bool forecast = schema.goal == Goal::Forecast;
  ChartData chart{.title = forecast ? QObject::tr("Step +%1, %2").arg(schema.horizon).arg(part)
                                    : QObject::tr("Case by case, %1").arg(part),
                  .xLabel = forecast ? QObject::tr("window") : QObject::tr("case"),
                  .yLabel = QString::fromStdString(schema.target),
                  .series = {{QObject::tr("true"), Hue::Blue}, {QObject::tr("predicted"), Hue::Orange}},
                  .fromZero = false,
                  .firstX = 1};
  for (size_t at = schema.horizon - 1; at < fit.truth.size(); at += schema.horizon) {
    chart.series[0].y.push_back(fit.truth[at]);
    chart.series[1].y.push_back(fit.predicted[at]);
  }
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace kiln::ui
