#pragma once

#include <cstdint>
#include <string>

#include "engine/base/files.h"

namespace kiln {

std::string version();

/// The value of an environment variable, or "".
std::string environmentVariable(const char* name);

/// Where results that can be recomputed are kept, following the XDG rules. Empty if the user has no home.
Path cacheFolder();
/// The same for logs.
Path stateFolder();
/// Where the presets are: share/kiln beside the running program's bin folder.
Path dataFolder();
/// For a program that is not Kiln's own, such as an interpreter. Call it before other threads use Kiln.
void setDataFolder(const Path& folder);

}  // namespace kiln
