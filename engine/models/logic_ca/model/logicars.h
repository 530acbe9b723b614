#pragma once

#include "engine/io/safetensors.h"

namespace kiln::logic_ca {

/// A hard circuit of Logicars (github.com/rplsmn/logicars) as a model file. Its JSON states neither boundary nor steps;
/// they are taken as zero and 20, those of its checkerboard. Throws InputError if it is not such a file.
TensorFile fromLogicars(const std::string& text, const std::string& source);

}  // namespace kiln::logic_ca
