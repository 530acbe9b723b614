#pragma once

#include "engine/automata/settings.h"

namespace kiln::automata {

GoalKind examplesKind();

}  // namespace kiln::automata
