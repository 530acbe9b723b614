#pragma once

#include "engine/export/formats.h"
#include "engine/models/supervised/model.h"

namespace kiln::network {

/// C99 that answers a case from its raw values. A network of gates alone also gets its circuit, on 64 cases a word.
Exported toC(const supervised::Model& model, Device& device, const Effort& effort);

}  // namespace kiln::network
