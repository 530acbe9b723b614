#include "engine/base/numbers.h"
#include "engine/models/linoss/export/exports.h"
#include "engine/models/linoss/settings.h"
#include "engine/models/supervised/c_file.h"
#include "resources/c/files.h"

namespace kiln::linoss {

Exported toC(const supervised::Model& model, Device& device) {
  constexpr int64_t blockCodeBytes = 500;
  constexpr int64_t streamCodeBytes = 600;
  const auto& settings = model.architecture().settings.as<Settings>();
  const data::Schema& schema = model.schema();
  const int lanes = 2 * settings.oscillators;
  const int64_t oscillatorBytes = 4 * (int64_t{2} * lanes * settings.blocks + settings.hidden + 1);
  const int64_t rowBytes = std::ssize(schema.channels) * supervised::cValueBytes(schema);
  const int64_t stateBytes =
      schema.goal == data::Goal::Forecast ? schema.length * rowBytes + 4 : rowBytes + oscillatorBytes;

  CText interface;
  interface.define("BLOCKS", settings.blocks);
  interface.define("HIDDEN", settings.hidden);
  interface.define("LANES", lanes);
  interface.text += fmt::format("\n{}// A kiln_state takes {} bytes, beside the RAM above.\n\n", c::streamC,
                                roundUp(stateBytes, supervised::cValueBytes(schema)));

  CText code;
  code.define("TIME_CHANNEL", int{settings.timeChannel});
  code.addBuffer("kiln_oscillators", "kiln_own", 1, oscillatorBytes);
  code.addBuffer("float", "kiln_features", schema.features() + int{settings.timeChannel}, sizeof(float));
  code.addBuffer("float", "kiln_hidden", settings.hidden, sizeof(float));
  code.addBuffer("float", "kiln_work", 3 * settings.hidden + lanes, sizeof(float));
  code.addFloats("kiln_weights", deployedWeights(model, device));
  code.addCode(c::oscillatorsC, blockCodeBytes);
  code.addCode(c::linossC, streamCodeBytes);
  return supervised::cFile(model, {.about = fmt::format("LinOSS with {} parameters", model.parameterCount()),
                                   .interface = interface.text,
                                   .code = code});
}

}  // namespace kiln::linoss
