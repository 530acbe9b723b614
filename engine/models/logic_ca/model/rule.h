#pragma once

#include <memory>

#include "engine/circuit/netlist.h"
#include "engine/gates/gate_forms.h"
#include "engine/io/safetensors.h"
#include "engine/models/logic_ca/model/wiring.h"
#include "engine/train/mending.h"

namespace kiln::logic_ca {

/// A whole automaton, in host memory: what a model file holds.
struct Rule {
  std::shared_ptr<const Wiring> wiring;
  Array logits;                     ///< [gates, 16]
  std::vector<uint8_t> operations;  ///< The hard operation of each gate.
  Boundary boundary = Boundary::Zero;
  int steps = 1;
  double fireRate = 1;
  int shownChannels = 1;  ///< 3 if the first channels are red, green and blue.

  /// Where it was trained.
  struct Scene {
    int width;
    int height;
    std::string
        start;  ///< As `task.start` spells it. It is empty unless the rule draws a pattern, which needs this grid.
  };
  std::optional<Scene> scene{};
  GateForm form = GateForm::Softmax;  ///< A file also holds the parameters of any other form.
  Mending mending{};

  /// Throws InputError, naming what is wrong, unless the file holds a sound automaton.
  static Rule fromFile(const TensorFile& file);
  [[nodiscard]] TensorFile toFile() const;

  /// Also sets each operation to that of the gate's largest logit.
  void setLogits(Array values);
  /// Gives a gate an operation, whose logit leads by `strength`.
  void decide(int gate, int operation, double strength);
  /// How many gates pass neither of their inputs through.
  [[nodiscard]] int activeGates() const;
  /// The hard circuit, as far as it can ever affect the first `wanted` channels.
  [[nodiscard]] Netlist netlist(int wanted) const;
  /// The same as it is wired, without rebuilding a small one from its truth table.
  [[nodiscard]] Netlist wiredNetlist(int wanted) const;
};

}  // namespace kiln::logic_ca
