#include "engine/automata/goals/checkerboard.h"

#include "engine/automata/goal.h"

namespace kiln::automata {
namespace {

struct CheckerboardSettings {
  int square = 2;
  bool operator==(const CheckerboardSettings&) const = default;
};

Fields describeCheckerboard(OwnSettings& own) {
  return {Field::integer({"task.square", "Square size", "The side of one square of the checkerboard."},
                         own.as<CheckerboardSettings>().square, 1, 1024)
              .in("cells")};
}

class Checkerboard final : public Goal {
 public:
  using Goal::Goal;

  [[nodiscard]] std::optional<Array> patternOn(int height, int width) const override {
    const int square = task().own.as<CheckerboardSettings>().square;
    Array board({DType::F32, {1, height, width}});
    const std::span<float> bits = board.floats();
    for (int64_t cell = 0; cell < std::ssize(bits); ++cell)
      bits[cell] = static_cast<float>((cell % width / square + cell / width / square) % 2);
    return board;
  }
};

}  // namespace

GoalKind checkerboardKind() {
  return {.name = "checkerboard",
          .purpose = "to draw a checkerboard",
          .defaults = OwnSettings::of(CheckerboardSettings()),
          .describe = describeCheckerboard,
          .make = make<Checkerboard>,
          .drawsPattern = true};
}

}  // namespace kiln::automata
