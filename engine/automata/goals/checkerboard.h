#pragma once

#include "engine/automata/settings.h"

namespace kiln::automata {

GoalKind checkerboardKind();

}  // namespace kiln::automata
