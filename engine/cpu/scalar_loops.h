#pragma once

#include "engine/cpu/interpreter.h"

namespace kiln::cpu {

/// The vector loop of a scalar function, for this processor.
Interpreter::Loop scalarLoop(int function);

}  // namespace kiln::cpu
