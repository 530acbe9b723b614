#pragma once

#include "engine/automata/goal.h"
#include "engine/models/logic_lanes/sweep/sweep.h"

namespace kiln::logic_lanes {

/// After the shown channels come the side flags, then one that says that the cell is born, and then the state.
inline constexpr int fixedChannels = sideFlags + 1;

struct ModelSettings {
  int channels = 34;
  int stateLayers = 2;
  int loopLength = 6;
  int layers = 10;
  int lanes = 128;
  int votes = 31;
  double passLogit = 6;
  double stateRate = 0.1;
  bool rewire = true;
  double mendBelow = 0;

  /// The stack that computes a cell's state from its parents', and the one that votes on the shown channels.
  [[nodiscard]] StackShape stateStack(int shown) const;
  [[nodiscard]] StackShape pictureStack(int shown) const;

  bool operator==(const ModelSettings&) const = default;
};

Fields describe(ModelSettings& model);

/// The steps after which the farthest cell of a synchronous grid is born.
int stepsToFill(const automata::TaskSettings& task);
/// The settings that suit the goal's pattern. A state that does not start as loops has more to learn.
ModelSettings suitedModel(const automata::Goal& goal, bool withLoops);
int suitedVotes(int lanes, int shown);

/// What stops the model from growing a pattern with so many shown channels.
Problems check(const ModelSettings& model, const automata::Settings& settings, int shown);
/// Settings that have no effect, or are too small for the pattern.
Problems advise(const ModelSettings& model, const automata::Goal& goal, int batch);

}  // namespace kiln::logic_lanes
