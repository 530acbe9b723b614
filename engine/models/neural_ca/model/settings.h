#pragma once

#include "engine/automata/goal.h"
#include "engine/models/neural_ca/rollout/rollout.h"

namespace kiln::neural_ca {

inline constexpr int mostChannels = 64;
inline constexpr int mostHidden = 512;

struct ModelSettings {
  int channels = 16;
  int hidden = 128;
  Perception perception = Perception::Sobel;

  int rollout = 0;
  int preconditionEvery = 20;
  int warmUp = 20;
  int decayFrom = 1000;
  int decayUntil = 5000;
  double finalRate = 0.01;
  double damagedShare = 0.5;
  bool centralDamage = true;
  double keepWorst = 0.5;
  double lossPower = 0.5;
  double poolLimit = 0.15;
  double tolerance = 0.02;

  [[nodiscard]] Dynamics dynamics(const automata::Goal& goal) const;
  [[nodiscard]] int64_t weights() const;
  [[nodiscard]] int shortestRollout(const automata::Settings& settings) const;
  [[nodiscard]] int longestRollout(const automata::Settings& settings) const;
  /// What the schedule leaves of `train.rate` at an iteration.
  [[nodiscard]] double rateShare(int iteration) const;
  bool operator==(const ModelSettings&) const = default;
};

/// Whether the automaton grows a picture in full colour from a seed, and its cells live and die.
bool growsPicture(const automata::Settings& settings);

Fields describe(ModelSettings& model, const automata::Settings& settings);
Problems check(const ModelSettings& model, const automata::Settings& settings);

}  // namespace kiln::neural_ca
