#pragma once

#include <memory>

#include "engine/automata/objective.h"

namespace kiln::automata {

/// The one start that a run shows, with its fire masks and what it should become.
struct Showcase {
  Grid grid;
  State start;
  BitPlanes fire;  ///< A plane for each step.
  Array target;    ///< [scored channels, height, width], with NaN where it is not scored.
};

/// Without an automaton, the start has only the scored channels.
Showcase makeShowcase(const Goal& goal, const Automaton* automaton, uint32_t seed);

/// The automaton as it is trained and as it would be deployed, from the showcase's start.
struct RolloutProbe final : Probe {
  static constexpr const char* name = "rollout";
  Array target;               ///< As in the showcase.
  Array hard;                 ///< [steps + 1, scored channels, height, width], of the automaton as it is deployed.
  std::optional<Array> soft;  ///< Of its soft form, if it has one.
  Palette palette;
  bool isExample = false;  ///< Whether the start is one of the user's own.

  [[nodiscard]] int steps() const { return static_cast<int>(hard.shape()[0]) - 1; }
  /// [scored channels, height, width], of the soft form if that is wanted and there.
  [[nodiscard]] Array frame(int step, bool wantsSoft) const;
};

/// How far each cell of a frame is from its target, whose NaNs are not scored.
struct CellErrors {
  /// Bits are right or wrong. In full colour, a cell is wrong from a quarter off, and has a share of 1 there.
  CellErrors(const Array& frame, const Array& target, bool inFullColour);

  Array shares;  ///< [1, height, width], from 0 to 1.
  int64_t wrong = 0;
};

/// For an automaton that is deployed as it is trained, but for any rounding.
std::shared_ptr<const RolloutProbe> previewOf(const Goal& goal, const Automaton& automaton, Device& device,
                                              uint32_t seed);

/// Makes rollout probes.
class Preview {
 public:
  Preview(Device& device, const Goal& goal, const Automaton& automaton, const Unroll& unroll, uint32_t seed);
  std::shared_ptr<const RolloutProbe> operator()(const Automaton& automaton, Device& device);

 private:
  Showcase showcase_;
  bool isExample_;
  Program soft_;
};

}  // namespace kiln::automata
