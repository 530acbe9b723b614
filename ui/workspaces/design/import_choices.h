#pragma once

#include <QStringList>

#include "engine/experiment/experiment.h"

/// What the import dialog offers, and what it starts from.
namespace kiln::ui {

struct OfferedModel {
  const ModelFamily* family;
  ModelFamily::Offer offer;

  /// Throws InputError if its preset is missing.
  [[nodiscard]] Experiment experiment() const;
};

const std::vector<OfferedModel>& modelChoices();
QStringList modelLabels();
/// Places among the choices.
int firstChoiceFor(bool series);
/// Nothing unless the series are long enough to need settings of their own.
std::optional<int> choiceForLongSeries(const data::Schema& schema);
int choiceOf(const Experiment& experiment);

/// With the test file and the label files that lie beside it.
data::Settings settingsForFile(const QString& file);
/// The settings that would say what was found in the data. Either pointer may be null.
data::Settings foundSettings(const data::Table* table, const data::Dataset* dataset);

}  // namespace kiln::ui
