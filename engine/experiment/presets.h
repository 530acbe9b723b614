#pragma once

#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/models/family.h"

namespace kiln {

/// The presets that ship with Kiln, such as "life" and "paper/life": the best known recipes, then the published ones.
std::vector<ModelFamily::Preset> presets();
std::vector<std::string> presetNames();
Path presetFile(const std::string& name);
/// In the order of their names.
std::vector<Path> presetFiles();
/// The trained models that ship with Kiln. Each has its experiment beside it.
std::vector<Path> galleryModels();

/// The preset of that name, unless there is such a file.
Path fileOrPreset(const Path& given);

}  // namespace kiln
