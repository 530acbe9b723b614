#include "engine/export/formats.h"

#include <algorithm>

namespace kiln {

std::vector<std::string> modelFormatNames() {
  std::vector<std::string> names;
  std::ranges::transform(modelFormats, std::back_inserter(names), &ModelFormatInfo::name);
  return names;
}

std::string formatCircuit(const Circuit& circuit, Device& device, ModelFormat format, const std::string& name) {
  switch (format) {
    case ModelFormat::C: return toC(circuit);
    case ModelFormat::Verilog: return toVerilog(circuit);
    case ModelFormat::Blif: return toBlif(circuit);
    case ModelFormat::Dot: return toDot(circuit);
    case ModelFormat::Golly: return toGolly(circuit, name);
    case ModelFormat::Html: return toHtml(circuit, device, name);
  }
  throw Error("unknown export format");
}

}  // namespace kiln
