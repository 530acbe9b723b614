#pragma once

#include "engine/models/family.h"

namespace kiln::logic_ca {

const ModelFamily& family();

}  // namespace kiln::logic_ca
