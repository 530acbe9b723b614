#pragma once

#include <memory>

#include "engine/circuit/netlist.h"
#include "engine/gates/gate_automaton.h"
#include "engine/gates/gate_forms.h"
#include "engine/gates/gate_graph.h"
#include "engine/io/safetensors.h"
#include "engine/models/logic_ca/model/wiring.h"
#include "engine/train/mending.h"

namespace kiln::logic_ca {

/// A whole automaton, in host memory: what a model file holds.
struct Rule final : GateAutomaton {
  std::shared_ptr<const Wiring> wiring;
  Array logits;                       ///< [gates, 16]
  GateForm form = GateForm::Softmax;  ///< A file also holds the parameters of any other form.

  /// Throws InputError, naming what is wrong, unless the file holds a sound automaton.
  static Rule fromFile(const TensorFile& file);
  [[nodiscard]] TensorFile toFile() const;

  /// Also sets each operation to that of the gate's largest logit.
  void setLogits(Array values);
  /// Gives a gate an operation, whose logit leads by `strength`.
  void decide(int gate, int operation, double strength);
  [[nodiscard]] GateGraph graph() const;

  [[nodiscard]] int channels() const override { return wiring->channels; }
  [[nodiscard]] Netlist wiredNetlist(int wanted) const override;
  [[nodiscard]] std::shared_ptr<const Automaton> softForm() const override;
  [[nodiscard]] bool hasSoftForm() const override { return true; }
};

}  // namespace kiln::logic_ca
