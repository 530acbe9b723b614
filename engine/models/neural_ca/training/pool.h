#pragma once

#include "engine/automata/goal.h"
#include "engine/io/safetensors.h"
#include "engine/models/neural_ca/model/settings.h"

namespace kiln::neural_ca {

/// The ends of earlier rollouts, from which a picture learns to stay. They are kept on the host without their dead
/// cells, which are most. Batches are [batch, height, width, channels].
class Pool {
 public:
  Pool(const automata::Settings& settings, const ModelSettings& model, int batch, uint32_t seed);

  /// The worst of the draw, or at times the best, gives way to a seed. For a picture that must heal, the best of the
  /// rest lose a disc.
  [[nodiscard]] const Array& draw(int iteration);
  /// Puts the ends in the place of the last draw. One whose loss is not below the limit gives way to a seed.
  void keep(const Array& ends, std::span<const float> losses, double limit);
  void reset();

  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
  /// Whether it holds nothing but seeds.
  [[nodiscard]] bool isFresh() const;
  /// Of one state, [count, height, width].
  [[nodiscard]] Array firstChannels(int index, int count) const;

  [[nodiscard]] TensorFile state() const;
  void loadState(const TensorFile& state);

 private:
  struct Entry {
    std::vector<int32_t> cells;
    std::vector<float> values;
    float loss;
  };

  [[nodiscard]] Entry seedEntry() const;
  void cutDisc(std::span<float> grid, Random& random) const;

  int height_;
  int width_;
  int channels_;
  int hole_;
  double damagedShare_;
  bool centralDamage_;
  double keepWorst_;

  uint32_t seed_;
  std::vector<Entry> entries_;
  std::vector<int> drawn_;
  Array batch_;
};

/// [batch, height, width, channels], each with one living cell in the middle.
Array seedStates(int batch, int height, int width, int channels);

}  // namespace kiln::neural_ca
