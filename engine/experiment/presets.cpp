#include "engine/experiment/presets.h"

#include <algorithm>

#include "engine/base/system.h"

namespace kiln {

std::vector<std::string> presetNames() {
  return {"checkerboard",
          "life",
          "checkerboard_async",
          "growth",
          "colour",
          "self_healing",
          "linoss",
          "forecast",
          "network",
          "logic_network",
          "paper/checkerboard",
          "paper/life",
          "paper/checkerboard_async",
          "paper/growth",
          "paper/colour"};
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
