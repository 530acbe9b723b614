#include "engine/base/system.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace kiln {

namespace {

Path userFolder(const char* variable, const char* belowHome) {
  if (const char* folder = std::getenv(variable); folder && *folder == '/') return Path(folder) / "kiln";
  if (const char* home = std::getenv("HOME"); home && *home == '/') return Path(home) / belowHome / "kiln";
  return {};
}

}  // namespace

std::string version() { return KILN_VERSION; }

int64_t physicalMemoryBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

int64_t residentBytes() {
  int64_t mapped = 0;
  int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

Path cacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }
Path stateFolder() { return userFolder("XDG_STATE_HOME", ".local/state"); }

Path dataFolder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/kiln"; }

}  // namespace kiln
