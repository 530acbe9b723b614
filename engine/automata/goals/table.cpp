#include "engine/automata/goals/checkerboard.h"
#include "engine/automata/goals/examples.h"
#include "engine/automata/goals/life.h"
#include "engine/automata/goals/picture.h"

namespace kiln::automata {

const std::vector<GoalKind>& goalKinds() {
  static const std::vector kinds{checkerboardKind(), lifeKind(), pictureKind(), examplesKind()};
  return kinds;
}

}  // namespace kiln::automata
