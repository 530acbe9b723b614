#include "engine/base/files.h"

#include <fmt/format.h>

#include <fstream>
#include <system_error>

#include "engine/base/error.h"
#include "engine/base/folder.h"
#include "engine/base/text.h"

namespace kiln {

std::string readFile(const Path& path, uintmax_t limit) {
  std::error_code code;
  if (std::filesystem::is_directory(path, code)) throw InputError(path.string(), "is a folder, not a file");
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  // The size is taken from the open file: the path may be replaced at any moment.
  const std::streamoff size = file ? std::streamoff(file.tellg()) : -1;
  if (size < 0) throw InputError(path.string(), "cannot be read: " + std::generic_category().message(errno));
  if (static_cast<uintmax_t>(size) > limit) {
    throw InputError(path.string(), fmt::format("is {}; the limit is {}", formatBytes(size),
                                                formatBytes(static_cast<int64_t>(limit))));
  }
  std::string content(size, '\0');
  if (!file.seekg(0).read(content.data(), size)) throw InputError(path.string(), "cannot be read to its end");
  return content;
}

void replaceFile(const Path& path, std::string_view content, Durability durability) {
  // A link stays a link, and a pipe or a device is written to.
  std::error_code ignored;
  const std::filesystem::file_status old = status(path, ignored);
  if (is_other(old)) return appendToFile(path, content, Durability::Cached);
  const Path real = exists(old) && is_symlink(path, ignored) ? canonical(path, ignored) : path;
  Folder(real.parent_path()).replace(real.filename().string(), content, durability);
}

bool isThere(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool sameContent(const Path& first, const Path& second) {
  try {
    return readFile(first) == readFile(second);
  } catch (const InputError&) {
    return false;
  }
}

void makeFolder(const Path& path) {
  std::error_code code;
  std::filesystem::create_directories(path, code);
  if (code) throw InputError(path.string(), "cannot be made into a folder: " + code.message());
}

Path unusedPath(const Path& path) {
  Path candidate = path;
  for (int n = 2; isThere(candidate); ++n) candidate = fmt::format("{}-{}", path.string(), n);
  return candidate;
}

}  // namespace kiln
