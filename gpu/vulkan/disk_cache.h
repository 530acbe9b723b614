#pragma once

#include <optional>

#include "engine/base/files.h"

namespace kiln::gpu {

/// Compiled code by key. A missing, damaged or unwritable entry only costs the time to compile again.
class DiskCache {
 public:
  /// An empty path caches nothing. The oldest entries are dropped when the folder has grown large.
  explicit DiskCache(Path folder);

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view content) const;

 private:
  [[nodiscard]] Path pathOf(std::string_view key) const;

  Path folder_;
};

}  // namespace kiln::gpu
