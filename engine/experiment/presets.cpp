#include "engine/experiment/presets.h"

#include <algorithm>

#include "engine/base/folder.h"
#include "engine/base/system.h"
#include "engine/models/family.h"

namespace kiln {

std::vector<ModelFamily::Preset> presets() {
  std::vector<ModelFamily::Preset> all;
  for (const ModelFamily* family : modelFamilies()) std::ranges::copy(family->about().presets, std::back_inserter(all));
  std::ranges::stable_partition(
      all, [](const auto& preset) { return preset.group != ModelFamily::Preset::Group::Published; });
  return all;
}

std::vector<std::string> presetNames() {
  std::vector<std::string> names;
  std::ranges::transform(presets(), std::back_inserter(names), &ModelFamily::Preset::name);
  return names;
}

Path presetFile(const std::string& name) { return dataFolder() / "experiments" / (name + ".toml"); }

std::vector<Path> presetFiles() {
  std::vector<Path> files;
  std::ranges::transform(presetNames(), std::back_inserter(files), presetFile);
  return files;
}

std::vector<Path> galleryModels() {
  const Path folder = dataFolder() / "resources" / "gallery";
  std::vector<Path> models;
  for (const std::string& name : namesIn(folder)) {
    if (name.ends_with(".safetensors")) models.push_back(folder / name);
  }
  std::ranges::sort(models);
  return models;
}

Path fileOrPreset(const Path& given) {
  std::error_code ignored;
  const bool isPreset = !is_regular_file(given, ignored) && std::ranges::count(presetNames(), given.string()) > 0;
  return isPreset ? presetFile(given.string()) : given;
}

}  // namespace kiln
