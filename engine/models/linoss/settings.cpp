#include "engine/models/linoss/settings.h"

#include <fmt/format.h>

#include "engine/base/files.h"

namespace kiln::linoss {

Fields describe(Settings& settings) {
  return {
      Field::choice({"model.method", "Method",
                     "Implicit oscillators fade, implicit-explicit ones never do, and damped ones learn how fast to."},
                    settings.method, {"im", "imex", "damped"})
          .worded({"Implicit", "Implicit-explicit", "Damped"}),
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

Problems check(const Settings& settings) {
  // A checkpoint holds four floats for each: itself, the best model's, and two moments.
  constexpr double mostParameters = static_cast<double>(largestFile) / (4 * sizeof(float));
  if (settings.blockParameters() <= mostParameters) return {};
  return {
      {"model.hidden", fmt::format("the model would have {:.0f} million parameters, and the limit is {:.0f} million; "
                                   "use fewer blocks or oscillators, or a smaller hidden width",
                                   settings.blockParameters() / 1e6, mostParameters / 1e6)}};
}

}  // namespace kiln::linoss
