#pragma once

#include "engine/models/family.h"

namespace kiln::linoss {

const ModelFamily& family();

}  // namespace kiln::linoss
