#include "engine/base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "engine/base/files.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

constexpr int64_t unlimitedBytes = std::numeric_limits<int64_t>::max();

struct MemoryUse {
  int64_t mapped = 0;
  int64_t resident = 0;
  int64_t data = 0;
};

MemoryUse memoryUse() {
  MemoryUse pages;
  int64_t skipped = 0;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident >> skipped >> skipped >> skipped >> pages.data;
  const int64_t page = sysconf(_SC_PAGESIZE);
  return {pages.mapped * page, pages.resident * page, pages.data * page};
}

/// The tightest limit of this process's control group, in version 2, and of the groups above it.
int64_t controlGroupLimit() {
  int64_t least = unlimitedBytes;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    Path group = "/sys/fs";
    for (const Path& part : "cgroup" / Path(line.substr(4))) {
      group /= part;
      if (int64_t bytes = 0; std::ifstream(group / "memory.max") >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

int64_t leftOf(int resource, int64_t used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= unlimitedBytes) return unlimitedBytes;
  return std::max<int64_t>(0, static_cast<int64_t>(limit.rlim_cur) - used);
}

}  // namespace

int64_t physicalMemoryBytes() {
  static const int64_t bytes = std::min<int64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), controlGroupLimit());
  return bytes;
}

int64_t residentBytes() { return memoryUse().resident; }

int64_t addressSpaceLeft() {
  const MemoryUse use = memoryUse();
  return std::min(leftOf(RLIMIT_AS, use.mapped), leftOf(RLIMIT_DATA, use.data));
}

int64_t memoryLimit() { return std::min(physicalMemoryBytes(), addressSpaceLeft()); }

std::string memoryShortage(const std::string& work, double bytes, int64_t limit) {
  return fmt::format("{} would take about {} of memory, and the limit here is {}", work,
                     formatBytes(static_cast<int64_t>(std::min(bytes, 1e18))), formatBytes(limit));
}

}  // namespace kiln
