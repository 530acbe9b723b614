#include "engine/models/linoss/settings.h"

namespace kiln::linoss {

Fields describe(Settings& settings) {
  return {
      Field::choice({"model.method", "Method",
                     "Implicit oscillators fade, implicit-explicit ones never do, and damped ones learn how fast to."},
                    settings.method, {"im", "imex", "damped"}),
      Field::integer({"model.blocks", "Blocks", "Each is a norm, a layer of oscillators and a gated linear unit."},
                     settings.blocks, 1, 32),
      Field::integer({"model.hidden", "Hidden width", "The channels that pass from block to block."}, settings.hidden,
                     1, 2048),
      Field::integer({"model.oscillators", "Oscillators", "How many each block has."}, settings.oscillators, 1, 1024),
      Field::real({"model.dropout", "Dropout", "The share of a block's values that is zeroed in training."},
                  settings.dropout, 0, 0.9),
      Field::flag({"model.time_channel", "Time channel", "Give the model each step's place in the series as an input."},
                  settings.timeChannel),
  };
}

}  // namespace kiln::linoss
