#include "engine/train/stall_watch.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

/// Progress is a fall to this share of the last mark.
constexpr double progress = 0.8;
/// Shares of the plateau's loss: above the first a run is still on it, and below the second only the hard circuit's
/// errors are left, so that a falling loss is no longer progress.
constexpr double onPlateau = 0.85;
constexpr double softlySolved = 0.05;

}  // namespace

void StallWatch::noteLoss(int iteration, double loss) {
  recentLoss_ = recentLoss_ == none ? loss : recentLoss_ + (loss - recentLoss_) / 20;
  if (recentLoss_ >= progress * lowestLoss_ || lowestLoss_ < softlySolved * plateauLoss_) return;
  lowestLoss_ = recentLoss_;
  if (recentLoss_ < plateauLoss_) lastProgress_ = iteration;
}

void StallWatch::noteScore(int iteration, double score) {
  if (score < recordScore_) {
    recordScore_ = score;
    lastRecord_ = iteration;
  }
  if (score >= progress * lowestScore_) return;
  lowestScore_ = score;
  lastProgress_ = iteration;
}

std::optional<std::string> StallWatch::alarm(int iteration, const TrainSettings& settings) {
  // With too little of the budget left for a new attempt, the old one is the better bet.
  if (!settings.rescue || iteration - lastProgress_ < settings.patience ||
      settings.iterations - iteration < settings.patience)
    return std::nullopt;
  // An attempt that is at its best, or just past it, may be creeping toward the goal.
  const int grace = std::min(settings.patience, std::max(settings.patience / 4, 2 * settings.checkEvery + 1));
  if (iteration - lastRecord_ < grace) return std::nullopt;
  const bool plateau = recentLoss_ > onPlateau * plateauLoss_;

  const char* trouble = plateau ? "plateau" : recentLoss_ < softlySolved * plateauLoss_ ? "gap" : "stall";

  *this = StallWatch(plateauLoss_, iteration);
  return trouble;
}

void StallWatch::save(TensorFile& checkpoint) const {
  checkpoint.metadata.insert({{"watch_recent_loss", fmt::format("{}", recentLoss_)},
                              {"watch_lowest_loss", fmt::format("{}", lowestLoss_)},
                              {"watch_lowest_score", fmt::format("{}", lowestScore_)},
                              {"watch_record_score", fmt::format("{}", recordScore_)},
                              {"watch_last_record", std::to_string(lastRecord_)},
                              {"watch_last_progress", std::to_string(lastProgress_)}});
}

void StallWatch::restore(const TensorFile& checkpoint) {
  recentLoss_ = checkpoint.number("watch_recent_loss");
  lowestLoss_ = checkpoint.number("watch_lowest_loss");
  lowestScore_ = checkpoint.number("watch_lowest_score");
  lastProgress_ = checkpoint.integer("watch_last_progress", 0, std::numeric_limits<int>::max());
  const bool hasRecord = checkpoint.metadata.contains("watch_record_score");
  recordScore_ = hasRecord ? checkpoint.number("watch_record_score") : lowestScore_;
  lastRecord_ = hasRecord ? checkpoint.integer("watch_last_record", 0, std::numeric_limits<int>::max()) : 0;
}

}  // namespace kiln
