#pragma once

#include "engine/base/random.h"
#include "engine/gates/gate_graph.h"
#include "engine/models/logic_lanes/model/settings.h"

namespace kiln::logic_lanes {

/// The learned gates of one stack, in host memory.
struct Stack {
  /// Every gate passes its lane on, and its second input is drawn at random.
  Stack(const StackShape& itsShape, double passLogit, Random& random);

  /// Wires the lanes of a recurrent stack as shift registers that feed back inverted, along rows and columns in turn.
  void startAsLoops(int longest, Random& random);

  /// Read and write the tensors NAME.parameters and NAME.wires. Reading throws InputError if they have another shape.
  void read(const TensorFile& file, const std::string& name);
  void write(TensorFile& file, const std::string& name) const;

  StackShape shape;
  Array parameters;  ///< [gates, 4]: the logit of a 1 for (a, b) = 00, 01, 10 and 11.
  Array wires;       ///< [2, gates]
};

/// The operation of each gate whose four parameters these are.
std::vector<uint8_t> operationsOf(const Array& parameters);

/// A second input for a gate of a stack's first layer, or of a later one.
int randomWire(const StackShape& shape, bool inFirstLayer, Random& random);

/// Both stacks, the state's first.
GateGraph graphOf(const Stack& state, const Stack& picture);

}  // namespace kiln::logic_lanes
