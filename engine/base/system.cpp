#include "engine/base/system.h"

#include <cstdlib>

namespace kiln {

namespace {

Path userFolder(const char* variable, const char* belowHome) {
  if (const char* folder = std::getenv(variable); folder && *folder == '/') return Path(folder) / "kiln";
  if (const char* home = std::getenv("HOME"); home && *home == '/') return Path(home) / belowHome / "kiln";
  return {};
}

Path& givenDataFolder() {
  static Path folder;
  return folder;
}

}  // namespace

std::string version() { return KILN_VERSION; }

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Path cacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }
Path stateFolder() { return userFolder("XDG_STATE_HOME", ".local/state"); }

Path dataFolder() {
  if (!givenDataFolder().empty()) return givenDataFolder();
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/kiln";
}

void setDataFolder(const Path& folder) { givenDataFolder() = folder; }

}  // namespace kiln
