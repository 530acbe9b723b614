#include "engine/models/model_file.h"

#include "engine/train/run_folder.h"

namespace kiln {

TensorFile readModel(const Path& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return RunFolder(path).readModel();
  for (const ModelFamily* family : modelFamilies()) {
    if (std::optional<TensorFile> model = family->imported(path)) return std::move(*model);
  }
  return TensorFile::read(path);
}

std::shared_ptr<const automata::Automaton> automatonIn(const TensorFile& model) {
  return familyOf(model).automatonIn(model);
}

Circuit circuitIn(const TensorFile& model, Device& device, bool neededOnly, const Effort& effort) {
  return familyOf(model).circuitIn(model, device, neededOnly, effort);
}

Exported exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly, const Path& file,
                     const Effort& effort) {
  return familyOf(model).exported(model, device, {format, file.stem().string(), neededOnly, effort});
}

}  // namespace kiln
