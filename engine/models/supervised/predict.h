#pragma once

#include "engine/data/source.h"
#include "engine/models/supervised/model.h"

namespace kiln::supervised {

/// A model's answers for the cases of a file.
struct Predictions {
  data::Schema schema;
  data::Cases cases;  ///< With their names, and their labels or targets where the file has them.
  Array outputs;      ///< [cases, outputs]: logits, or what `data::decode` turns into values.
  data::Notes notes;  ///< The layout, and what was left out, filled in or assumed.

  /// The class as it was spelled in training, or the first value.
  [[nodiscard]] std::string answer(int index) const;
  /// Of each class.
  [[nodiscard]] std::vector<double> probabilities(int index) const;
  /// CSV with a row for each case, in order, and a `prediction` column; docs/cli.md has the others.
  [[nodiscard]] std::string table() const;
};

/// Reads a file or a folder as the training data was read, but for overrides such as "data.decimal=comma". Throws
/// InputError.
Predictions predict(const Model& model, Device& device, const Path& file,
                    const std::vector<std::string>& overrides = {});
Predictions predictFrom(const Model& model, Device& device, const data::Source& source);

}  // namespace kiln::supervised
