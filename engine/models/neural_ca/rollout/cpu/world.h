#pragma once

#include "engine/models/neural_ca/rollout/cpu/network.h"

namespace kiln::neural_ca {

/// What undoes one step of one grid: the old values of the cells that changed.
/// The marks are the count of those that updated, the count of all that changed, and then the cells, those that
/// updated first.
template <class Value, class Mark>
struct StepRecord {
  Value* values;
  Mark* marks;
};

/// Steps one grid at a time on the CPU, [height, width, channels], in place. Only cells within reach of a living one
/// are computed. One thread may use it.
class World {
 public:
  explicit World(const RolloutShape& shape);

  /// The grid must change by `step` alone until the next call.
  void begin(float* state);
  /// The record may be null.
  void step(const Layers& layers, const float* fire, const StepRecord<float, int32_t>& record);

 private:
  using Mask = std::vector<uint8_t>;

  static void advance(World& world, const Layers& layers, const float* fire, const StepRecord<float, int32_t>& record);
  /// Each cell becomes the largest of its 3×3.
  void dilate(const Mask& cells, Mask& dilated);
  void listFiring(const float* fire);
  void computeUpdates(const Layers& layers);
  void findSurvivors();
  void applyUpdates(const StepRecord<float, int32_t>& record);

  RolloutShape shape_;
  Network network_;
  float* state_ = nullptr;
  Mask mature_;
  Mask occupied_;  // The survivors of the last step. Any other cell is 0.
  Mask alive_;
  Mask chosen_;
  Mask widened_;
  std::vector<int> firing_;
  int firingCount_ = 0;
  std::vector<float> updates_;  // Of the firing cells.
  std::vector<float> outside_;
  decltype(&advance) advance_;
};

/// Takes one grid at a time back through its steps, with its gradient. One thread may use it.
class ReverseWorld {
 public:
  explicit ReverseWorld(const RolloutShape& shape);

  /// `gradient` is that of the end, and becomes that of each earlier state in turn.
  void begin(const float* end, float* gradient);
  void undo(const ReverseLayers& layers, const StepRecord<const float, const int32_t>& record, Layers& sums);

 private:
  static void retreat(ReverseWorld& world, const ReverseLayers& layers,
                      const StepRecord<const float, const int32_t>& record, Layers& sums);

  RolloutShape shape_;
  Network network_;
  float* gradient_ = nullptr;
  std::vector<float> state_;
  std::vector<float> ofUpdates_;
  std::vector<float> outside_;
  std::vector<float> lost_;  // Takes the gradient of the cells outside.
  decltype(&retreat) retreat_;
};

}  // namespace kiln::neural_ca
