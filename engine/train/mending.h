#pragma once

#include "engine/io/safetensors.h"

namespace kiln {

/// What was patched into a model after training. It goes wherever the model or its score goes.
struct Mending {
  int gates = 0;             ///< 0 if the model is as trained.
  double unmendedScore = 0;  ///< What the same model scored before.

  static bool isStatedIn(const TensorFile& model);
  static Mending of(const TensorFile& model);
  void storeIn(TensorFile& model) const;

  /// Such as "mended with 40 gates; as trained, 18 wrong". Empty if it is not mended.
  [[nodiscard]] std::string text() const;
  bool operator==(const Mending&) const = default;
};

}  // namespace kiln
