#pragma once

#include "engine/data/schema.h"

namespace kiln::data {

/// Data that is ready to train on.
struct Dataset {
  struct Part {
    std::string name;
    Cases raw;
    Cases encoded{};
    [[nodiscard]] int count() const { return raw.count(); }
  };

  Schema schema;
  Part train{"train", {}};
  Part validation{"validation", {}};  ///< It may be empty, as may the test part.
  Part test{"test", {}};
  int64_t gaps = 0;                ///< In the training file.
  std::vector<std::string> notes;  ///< The layout, and what was decided or left out.

  Augmentation augmentation;

  /// Encodes every part with a schema.
  void encodeWith(Schema fitted);
  /// Such as "estimate price from 12 columns, with 600 cases to train, ...".
  [[nodiscard]] std::string description() const;
};

/// Reads, splits and scales. The split is the same for every seed. Throws InputError.
Dataset loadDataset(const Settings& settings, const Form& form);
/// The same from training data that has been read.
Dataset makeDataset(Source training, const Settings& settings, const Form& form);

}  // namespace kiln::data
