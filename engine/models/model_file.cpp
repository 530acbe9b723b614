#include "engine/models/model_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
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

Exported exportModel(const TensorFile& model, Device& device, const ExportRequest& request) {
  const ModelFamily& family = familyOf(model);
  const std::vector<ModelFormat> formats = family.formats(model);
  if (std::ranges::count(formats, request.format) > 0) return family.exported(model, device, request);
  std::vector<std::string> names;
  names.reserve(formats.size());
  for (const ModelFormat format : formats) names.emplace_back(modelFormats.at(static_cast<size_t>(format)).name);
  const ModelFormatInfo& asked = modelFormats.at(static_cast<size_t>(request.format));
  throw InputError(model.source, fmt::format("the format {} {}; this model exports as {}", asked.name, asked.scope,
                                             joined(names, ", ")));
}

Exported exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly, const Path& file,
                     const Effort& effort) {
  return exportModel(model, device, {format, file.stem().string(), neededOnly, effort});
}

}  // namespace kiln
