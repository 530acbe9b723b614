#pragma once

#include <span>
#include <vector>

#include "engine/automata/goal.h"
#include "engine/circuit/bit_planes.h"
#include "engine/models/logic_ca/model/rule.h"

namespace kiln::logic_ca {

using automata::Cases;

/// What every wire of a hard update circuit carries, in every cell at every step of some cases.
/// Level 0 holds the circuit's inputs, and level i + 1 the gates of its layer i.
/// A plane has a bit for each sample, [step, cell], with each step padded to whole words.
class Trace {
 public:
  Trace(const Rule& rule, const Cases& cases);
  static int64_t bytesFor(const Wiring& wiring, const Cases& cases);

  [[nodiscard]] const BitPlanes& level(int index) const { return levels_[index]; }
  [[nodiscard]] const BitPlanes& outputs() const { return levels_.back(); }
  /// The samples that are cells, not padding.
  [[nodiscard]] std::span<const uint64_t> real() const { return real_; }

  /// A gate of the update circuit.
  struct Place {
    int layer;
    int gate;
    bool operator==(const Place&) const = default;
  };
  /// The outputs if these gates gave the opposite of what they do.
  [[nodiscard]] BitPlanes outputsFlipping(const Rule& rule, const std::vector<Place>& flipped) const;
  /// Follows a change of the update circuit that leaves all states but the last as they were.
  void retrace(const Rule& rule);

 private:
  std::vector<BitPlanes> levels_;
  std::vector<uint64_t> real_;
};

}  // namespace kiln::logic_ca
