#pragma once

#include "engine/models/supervised/model.h"
#include "engine/models/supervised/pictures/feeder.h"

namespace kiln::supervised {

/// Puts batches of encoded cases into a program, which gathers their steps from a table on the device. The table holds
/// all the cases if they are small enough, and is otherwise filled for each batch.
class Feeder {
 public:
  /// Half of the largest buffer that every GPU can bind. Pictures may take twice as much.
  static constexpr int64_t defaultResidentBytes = 64 << 20;

  /// The model and the cases must outlive it. Throws InputError if they are too long for the model.
  Feeder(const Model& model, const data::Cases& cases, int batch, int64_t residentBytes = defaultResidentBytes);

  [[nodiscard]] int batch() const { return static_cast<int>(starts_.size()); }
  /// Pictures are changed at random, as far as the augmentation allows.
  [[nodiscard]] Feed feed(const data::Augmentation& augmentation = {}, const RandomKey& key = {}) const;
  /// [batch, targets of a case]
  [[nodiscard]] const Tensor& targets() const { return targets_; }
  /// With too few indices, the last is repeated.
  void put(Program& program, std::span<const int> indices);

 private:
  const data::Cases& cases_;
  const data::Schema& schema_;
  std::optional<PictureFeeder> pictures_;  // In place of the table.
  int steps_;
  Input starts_, lengths_, targets_;
  Array hostStarts_, hostLengths_, hostTargets_;
  std::optional<Input> streamed_;  // The table, unless it is resident.
  Array hostStreamed_;
  Tensor table_;  // [steps of all its cases, channels]
};

/// Runs a model, as it would be deployed, on one set of cases.
class Predictor {
 public:
  Predictor(Device& device, const Model& model, const data::Cases& encoded, bool softGates = false);
  /// [cases, outputs]. Soft gates are as hard as training has made them at this progress.
  Array operator()(double progress = 0);

 private:
  int count_;
  Input progress_{Shape{}};
  Feeder feeder_;
  Program program_;
};

}  // namespace kiln::supervised
