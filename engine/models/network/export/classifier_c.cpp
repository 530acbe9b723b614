#include <fmt/format.h>

#include "engine/base/text.h"
#include "engine/export/c_text.h"
#include "engine/models/network/export/classifier.h"
#include "resources/c/files.h"

namespace kiln::network {
namespace {

/// Bounds, measured with arm-none-eabi-gcc 12 and given room to spare.
constexpr int64_t classifierCodeBytes = 700;
constexpr int64_t classifierStackBytes = 128;

constexpr const char* classifierLayout = R"(// Made by Kiln: {about}.
// C99, or C++; it needs no library and allocates nothing. kiln_classify tells which of {classes} classes a picture is of.
//
// Built for a Cortex-M4 with -Os -DKILN_PREDICT_ONLY, it takes at most {flash} bytes of flash, {ram} of static RAM and
// {stack} of stack. Compile it as it is. To call it from another file, define KILN_DECLARATIONS_ONLY there and include it.
#include <stdint.h>

{sizes}
#ifdef __cplusplus
extern "C" {{
#endif
{interface}#ifdef __cplusplus
}}
#endif

#ifndef KILN_DECLARATIONS_ONLY
{code}#endif
)";

}  // namespace

Exported classifierInC(const Classifier& classifier) {
  const Circuit& circuit = classifier.circuit;
  CText sizes;
  sizes.define("WIDTH", classifier.schema.picture.width);
  sizes.define("HEIGHT", classifier.schema.picture.height);
  sizes.define("CHANNELS", classifier.schema.channels.size());
  sizes.define("CLASSES", classifier.classes());
  sizes.define("INPUTS", circuit.inputCount());

  const int64_t nodes = 1 + circuit.inputCount() + std::ssize(circuit.netlist.gates);
  const int signalBits = 2 * nodes <= UINT16_MAX ? 16 : 32;
  std::vector<std::string> signals;
  for (const Signal signal : classifier.table()) signals.push_back(std::to_string(signal));
  std::vector<std::string> ranges;
  for (const auto& [low, high] : classifier.ranges)
    ranges.insert(ranges.end(), {std::to_string(low), std::to_string(high)});
  CText code;
  code.define("BITS", classifier.ranges.size());
  code.define("NODES", nodes);
  code.define("GROUP_SIZE", classifier.groupSize());
  code.define("COUNT_BITS", classifier.countBits());
  code.text += fmt::format("\ntypedef uint{}_t kiln_signal;\n", signalBits);
  code.addBuffer("uint32_t", "kiln_nodes", nodes / 32 + 1, sizeof(uint32_t));
  code.addStrings("const char *const kiln_classes", classifier.schema.classes);
  code.addTable("static const uint8_t kiln_ranges", ranges, 1);
  code.addTable("static const kiln_signal kiln_netlist", signals, signalBits / 8);
  code.addCode(c::classifierC, classifierCodeBytes);

  return {fmt::format(classifierLayout, fmt::arg("about", classifier.about()),
                      fmt::arg("classes", classifier.classes()), fmt::arg("flash", code.flashBytes),
                      fmt::arg("ram", code.ramBytes), fmt::arg("stack", classifierStackBytes),
                      fmt::arg("sizes", sizes.text), fmt::arg("interface", c::pixelsC), fmt::arg("code", code.text)),
          fmt::format("{}; at most {} of flash and {} of RAM", classifier.about(), formatBytes(code.flashBytes),
                      formatBytes(code.ramBytes + classifierStackBytes))};
}

}  // namespace kiln::network
