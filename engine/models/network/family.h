#pragma once

#include "engine/models/family.h"

namespace kiln::network {

const ModelFamily& family();

}  // namespace kiln::network
