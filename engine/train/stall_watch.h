#pragma once

#include <limits>
#include <optional>

#include "engine/train/task.h"

namespace kiln {

/// Notices that an attempt has stopped getting anywhere.
class StallWatch {
 public:
  explicit StallWatch(double plateauLoss, int iteration = 0) : plateauLoss_(plateauLoss), lastProgress_(iteration) {}

  void noteLoss(int iteration, double loss);
  void noteScore(int iteration, double score);
  /// Names the trouble, if it is time for a new attempt, and then starts afresh.
  std::optional<std::string> alarm(int iteration, const TrainSettings& settings);

  void save(TensorFile& checkpoint) const;
  void restore(const TensorFile& checkpoint);

 private:
  static constexpr double none = std::numeric_limits<double>::max();

  double plateauLoss_;
  double recentLoss_ = none;
  double lowestLoss_ = none;
  double lowestScore_ = none;
  int lastProgress_;
  double recordScore_ = none;  // The attempt's best, by however little.
  int lastRecord_ = 0;
};

}  // namespace kiln
