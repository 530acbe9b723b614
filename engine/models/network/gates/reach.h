#pragma once

#include "engine/models/network/net.h"

namespace kiln::network {

/// For a circuit on pictures, two sheets with a picture for each class: how many paths lead from each pixel to the
/// class's outputs, and whether a bright pixel mostly raises or lowers its count.
std::shared_ptr<const SheetProbe> pixelsRead(const Net& net, Device& device, const data::Schema& schema);

}  // namespace kiln::network
