#pragma once

#include "engine/automata/settings.h"

namespace kiln::automata {

GoalKind pictureKind();

}  // namespace kiln::automata
