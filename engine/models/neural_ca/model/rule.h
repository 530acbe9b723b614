#pragma once

#include "engine/automata/automaton.h"
#include "engine/models/neural_ca/rollout/rollout.h"

namespace kiln::neural_ca {

/// A trained neural automaton. One that grows a picture has a palette with a ground, and its cells die.
struct Rule final : automata::Automaton {
  /// Throws InputError.
  static Rule fromFile(const TensorFile& file);
  [[nodiscard]] TensorFile toFile() const;

  [[nodiscard]] int channels() const override { return static_cast<int>(weights[3].size()); }
  [[nodiscard]] int hidden() const { return static_cast<int>(weights[1].size()); }
  [[nodiscard]] bool isDiscrete() const override { return false; }
  [[nodiscard]] Dynamics dynamics() const { return {perception, boundary, palette.ground.has_value()}; }

  /// It runs on the caller's thread, on the CPU.
  [[nodiscard]] std::unique_ptr<automata::Stepper> stepper(const Grid& grid, int wanted,
                                                           const automata::Workplace& place) const override;
  [[nodiscard]] Array run(Device& device, const Array& start, const automata::Simulation& simulation) const override;
  [[nodiscard]] bool hasBoundedCells() const override { return false; }
  [[nodiscard]] Workload cost(const Grid& grid, int steps) const override;
  [[nodiscard]] std::shared_ptr<const Automaton> softForm() const override;
  [[nodiscard]] bool hasSoftForm() const override { return rounds; }
  [[nodiscard]] bool canTurn() const override { return perception == Perception::Sobel; }
  [[nodiscard]] std::shared_ptr<const Automaton> turned(double degrees) const override;

  /// Makes it one that grows a picture on this ground.
  void growOn(const automata::Palette::Colour& ground);

  Weights<Array> weights;
  Perception perception = Perception::Sobel;
  /// Whether the scored channels become 0 or 1 after each step, and the others 0, like the starts that it learned from.
  bool rounds = false;
};

inline constexpr Weights<const char*> weightNames{"hidden.weight", "hidden.bias", "output.weight", "output.bias"};

Weights<Tensor> constants(const Weights<Array>& weights);

}  // namespace kiln::neural_ca
