#include "engine/export/formats.h"

namespace kiln {

std::string exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly,
                        const Path& file) {
  const std::string name = file.stem().string();
  if (format == ModelFormat::Html && supervised::Model::isIn(model)) {
    const auto loaded = supervised::Model::fromFile(model, device);
    replaceFile(file, toHtml(loaded, device, name));
    return std::to_string(loaded.parameterCount()) + " parameters";
  }
  const Circuit circuit =
      Circuit::of(model, device, neededOnly || format == ModelFormat::Golly || format == ModelFormat::Html);
  switch (format) {
    case ModelFormat::C: replaceFile(file, toC(circuit)); break;
    case ModelFormat::Verilog: replaceFile(file, toVerilog(circuit)); break;
    case ModelFormat::Blif: replaceFile(file, toBlif(circuit)); break;
    case ModelFormat::Dot: replaceFile(file, toDot(circuit)); break;
    case ModelFormat::Golly: replaceFile(file, toGolly(circuit, name)); break;
    case ModelFormat::Html: replaceFile(file, toHtml(circuit, name)); break;
  }
  return circuit.counts();
}

}  // namespace kiln
