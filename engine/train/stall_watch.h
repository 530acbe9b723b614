#pragma once

#include <limits>
#include <optional>

#include "engine/train/task.h"

namespace kiln {

/// Notices that an attempt has stopped getting anywhere, and says what to do about it.
class StallWatch {
 public:
  struct Alarm {
    Remedy remedy;
    std::string text;
  };

  explicit StallWatch(double plateauLoss) : plateauLoss_(plateauLoss) {}

  void noteLoss(int iteration, double loss);
  void noteScore(int iteration, double score);
  /// An alarm starts the watch afresh.
  std::optional<Alarm> alarm(int iteration, const TrainSettings& settings);

  void save(TensorFile& checkpoint) const;
  void restore(const TensorFile& checkpoint);

 private:
  static constexpr double none = std::numeric_limits<double>::max();

  double plateauLoss_;
  double recentLoss_ = none;
  double lowestLoss_ = none;
  double lowestScore_ = none;
  int lastProgress_ = 0;
  bool shaken_ = false;
};

}  // namespace kiln
