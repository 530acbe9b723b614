#pragma once

#include "engine/models/family.h"

/// Logic automata that grow a picture from a seed, keep it, and heal it. See docs/pictures.md.
namespace kiln::logic_lanes {

const ModelFamily& family();

}  // namespace kiln::logic_lanes
