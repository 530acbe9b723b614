#include "gpu/vulkan/disk_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/log.h"

namespace kiln::gpu {
namespace {

constexpr uintmax_t maxFolderBytes = 256 << 20;
constexpr size_t digestLength = 16;

/// 64-bit FNV-1a, in hexadecimal.
std::string digest(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

void trim(const Path& folder) {
  std::error_code ignored;
  std::vector<std::pair<std::filesystem::file_time_type, Path>> entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".bin") entries.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t kept = 0;
  for (const auto& [time, path] : entries) {
    const uintmax_t size = std::filesystem::file_size(path, ignored);
    if (!ignored && (kept += size) > maxFolderBytes) std::filesystem::remove(path, ignored);
  }
}

}  // namespace

DiskCache::DiskCache(Path folder) : folder_(std::move(folder)) {
  if (!folder_.empty()) trim(folder_);
}

Path DiskCache::pathOf(std::string_view key) const { return folder_ / (digest(key) + ".bin"); }

// An entry is the digest of the rest, then the key, then the content.
std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  try {
    const std::string entry = readFile(pathOf(key), maxFolderBytes);
    const std::string_view rest = std::string_view(entry).substr(std::min(digestLength, entry.size()));
    if (!entry.starts_with(digest(rest)) || !rest.starts_with(key)) return std::nullopt;
    return std::string(rest.substr(key.size()));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void DiskCache::store(std::string_view key, std::string_view content) const {
  if (folder_.empty()) return;
  try {
    std::filesystem::create_directories(folder_);
    const std::string rest = std::string(key).append(content);
    replaceFile(pathOf(key), digest(rest) + rest, Durability::Cached);
  } catch (const std::exception& error) {
    logging::debug(std::string("the shader cache is not writable: ") + error.what());
  }
}

}  // namespace kiln::gpu
