#include "engine/experiment/presets.h"

#include <algorithm>

#include "engine/base/system.h"
#include "engine/models/family.h"

namespace kiln {

std::vector<std::string> presetNames() {
  std::vector<std::string> names;
  for (const ModelFamily* family : modelFamilies())
    std::ranges::copy(family->about().presets, std::back_inserter(names));
  std::ranges::stable_partition(names, [](const std::string& name) { return !name.starts_with("paper/"); });
  return names;
}

Path presetFile(const std::string& name) { return dataFolder() / "experiments" / (name + ".toml"); }

std::vector<Path> presetFiles() {
  std::vector<Path> files;
  std::ranges::transform(presetNames(), std::back_inserter(files), presetFile);
  return files;
}

Path fileOrPreset(const Path& given) {
  std::error_code ignored;
  const bool isPreset = !is_regular_file(given, ignored) && std::ranges::count(presetNames(), given.string()) > 0;
  return isPreset ? presetFile(given.string()) : given;
}

}  // namespace kiln
