#pragma once

#include "engine/data/settings.h"
#include "engine/data/source.h"

namespace kiln::data {

/// Small generated data, the same on every call.
Source exampleSource(Example example);

}  // namespace kiln::data
