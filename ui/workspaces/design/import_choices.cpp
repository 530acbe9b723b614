#include "ui/workspaces/design/import_choices.h"

#include <QDir>
#include <QFileInfo>

#include "engine/base/text.h"
#include "engine/experiment/presets.h"

namespace kiln::ui {
namespace {

/// NumPy's users name their files X_train and y_train.
std::string labelFileBeside(const std::string& cases) {
  const QFileInfo file(QString::fromStdString(cases));
  if (!file.fileName().startsWith('x', Qt::CaseInsensitive) || file.suffix() != "npy") return {};
  for (const char* initial : {"y", "Y"}) {
    if (const QFileInfo other(file.dir(), initial + file.fileName().mid(1)); other.exists())
      return other.absoluteFilePath().toStdString();
  }
  return {};
}

/// The archives name their files NAME_TRAIN and NAME_TEST.
std::string testFileBeside(const QFileInfo& train) {
  for (const auto& [from, to] : {std::pair{"TRAIN", "TEST"}, {"train", "test"}, {"train", "t10k"}}) {
    const QFileInfo other(train.dir(), train.fileName().replace(from, to));
    if (other != train && other.exists()) return other.absoluteFilePath().toStdString();
  }
  return {};
}

}  // namespace

Experiment OfferedModel::experiment() const {
  return offer.preset.empty() ? Experiment(*family) : loadExperiment(presetFile(offer.preset));
}

const std::vector<OfferedModel>& modelChoices() {
  static const std::vector<OfferedModel> choices = [] {
    std::vector<OfferedModel> all;
    for (const ModelFamily* family : modelFamilies()) {
      for (const ModelFamily::Offer& offer : family->about().offers) all.push_back({family, offer});
    }
    return all;
  }();
  return choices;
}

QStringList modelLabels() {
  QStringList labels;
  for (const OfferedModel& choice : modelChoices()) labels << QString::fromStdString(choice.offer.label);
  return labels;
}

int firstChoiceFor(bool series) {
  const auto found =
      std::ranges::find(modelChoices(), series, [](const OfferedModel& choice) { return choice.offer.suitsSeries; });
  return static_cast<int>(found - modelChoices().begin());
}

std::optional<int> choiceForLongSeries(const data::Schema& schema) {
  const auto found = std::ranges::find_if(modelChoices(), [&](const OfferedModel& choice) {
    return choice.offer.fromLength > 0 && schema.length >= choice.offer.fromLength;
  });
  if (found == modelChoices().end() || schema.goal == data::Goal::Forecast) return std::nullopt;
  return static_cast<int>(found - modelChoices().begin());
}

int choiceOf(const Experiment& experiment) {
  const auto found = std::ranges::find_if(modelChoices(), [&](const OfferedModel& choice) {
    return choice.family == experiment.family && choice.offer.hasGates == experiment.hasGates();
  });
  return static_cast<int>(found - modelChoices().begin());
}

data::Settings settingsForFile(const QString& file) {
  const QFileInfo info(file);
  data::Settings settings;
  settings.train = info.absoluteFilePath().toStdString();
  settings.test = testFileBeside(info);
  settings.trainLabels = labelFileBeside(settings.train);
  settings.testLabels = labelFileBeside(settings.test);
  return settings;
}

data::Settings foundSettings(const data::Table* table, const data::Dataset* dataset) {
  data::Settings found;
  if (dataset) {
    const data::Schema& schema = dataset->schema;
    found.goal = schema.goal;
    found.cut = schema.stride > 0 ? data::Cut::Windows : data::Cut::Rows;
    found.length = schema.stride > 0 ? schema.length : 0;
    found.stride = schema.stride;
    found.reading.table.rate = schema.rate;
  }
  if (!table) return found;
  const tables::Layout& layout = dataset ? *dataset->schema.layout() : table->layout;
  found.reading.table = {.separator = layout.separator,
                         .decimal = layout.decimal,
                         .headings = layout.headingRow > 0 ? tables::Headings::Present : tables::Headings::Absent,
                         .headingRow = layout.headingRow,
                         .firstRow = layout.firstRow,
                         .lastRow = layout.lastRow,
                         .gaps = joined(layout.gapMarks, "; "),
                         .time = joined(layout.time, "; "),
                         .timeUnit = layout.timeUnit,
                         .dates = layout.dates,
                         .group = layout.group,
                         .rate = found.reading.table.rate};
  return found;
}

}  // namespace kiln::ui
