#include "engine/export/formats.h"

namespace kiln {

Exported exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly, const Path& file,
                     const Effort& effort) {
  const std::string name = file.stem().string();
  if (format == ModelFormat::Html && supervised::Model::isIn(model)) {
    const auto loaded = supervised::Model::fromFile(model, device);
    return {toHtml(loaded, device, name), std::to_string(loaded.parameterCount()) + " parameters"};
  }
  const Circuit circuit =
      Circuit::of(model, device, neededOnly || format == ModelFormat::Golly || format == ModelFormat::Html, effort);
  Exported exported{"", circuit.counts()};
  switch (format) {
    case ModelFormat::C: exported.content = toC(circuit); break;
    case ModelFormat::Verilog: exported.content = toVerilog(circuit); break;
    case ModelFormat::Blif: exported.content = toBlif(circuit); break;
    case ModelFormat::Dot: exported.content = toDot(circuit); break;
    case ModelFormat::Golly: exported.content = toGolly(circuit, name); break;
    case ModelFormat::Html: exported.content = toHtml(circuit, name); break;
  }
  return exported;
}

}  // namespace kiln
