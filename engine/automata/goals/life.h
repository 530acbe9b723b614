#pragma once

#include "engine/automata/settings.h"

namespace kiln::automata {

GoalKind lifeKind();

}  // namespace kiln::automata
