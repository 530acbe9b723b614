#pragma once

#include "engine/models/supervised/model.h"

namespace kiln::supervised {

/// Puts batches of encoded cases into a program's inputs.
class Feeder {
 public:
  /// The cases must outlive it. Throws InputError if a batch would not fit in memory.
  Feeder(const Model& model, const data::Cases& cases, int batch);

  [[nodiscard]] int batch() const { return static_cast<int>(values_.size(0)); }
  [[nodiscard]] Feed feed() const;
  /// [batch, targets of a case]
  [[nodiscard]] const Tensor& targets() const { return targets_; }
  /// With too few indices, the last is repeated.
  void put(Program& program, std::span<const int> indices);

 private:
  const data::Cases& cases_;
  bool padded_;
  Input values_, mask_, targets_;  // With the batch first, so that a case is one block copy.
  Array hostValues_, hostMask_, hostTargets_;
};

/// Runs a model, as it would be deployed, on one set of cases.
class Predictor {
 public:
  Predictor(Device& device, const Model& model, const data::Cases& encoded, bool softGates = false);
  /// [cases, outputs]
  Array operator()();

 private:
  int count_;
  Feeder feeder_;
  Program program_;
};

}  // namespace kiln::supervised
