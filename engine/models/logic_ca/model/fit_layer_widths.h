#pragma once

#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// Narrows layers that are too wide for their inputs, and inserts layers where one narrows too fast.
void fitLayerWidths(ModelSettings& model);

/// The same for the update layers alone. The last one has a gate for each channel.
std::vector<int> fittedUpdateLayers(const ModelSettings& model);

}  // namespace kiln::logic_ca
