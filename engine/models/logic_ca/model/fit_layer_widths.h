#pragma once

#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// Narrows layers that are too wide for their inputs, and inserts layers where one narrows too fast.
void repairLayers(ModelSettings& model);

}  // namespace kiln::logic_ca
