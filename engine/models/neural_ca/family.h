#pragma once

#include "engine/models/family.h"

namespace kiln::neural_ca {

const ModelFamily& family();

}  // namespace kiln::neural_ca
