#include "engine/base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <system_error>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

[[noreturn]] void failToWrite(const Path& path, int code) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(code)));
}

/// Returns 0 or an errno value.
int writeAll(const Path& path, int flags, std::string_view content, Durability durability) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  int code = 0;
  while (!content.empty() && code == 0) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written >= 0)
      content.remove_prefix(written);
    else if (errno != EINTR)
      code = errno;
  }
  if (code == 0 && durability == Durability::Synced && fdatasync(descriptor) != 0) code = errno;
  if (close(descriptor) != 0 && code == 0) code = errno;
  return code;
}

/// Random, because programs on several machines may write one file, and those can have the same process numbers.
std::string uniqueTag() {
  thread_local std::mt19937_64 tags(uint64_t{std::random_device()()} << 32 | std::random_device()());
  return fmt::format("{:x}", tags());
}

/// Makes a new name durable, on the file systems that can.
void syncFolder(const Path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

struct flock wholeFileLock() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

}  // namespace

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
  // A link stays a link, a file keeps its permissions, and a pipe or a device is written to.
  std::error_code ignored;
  const std::filesystem::file_status old = status(path, ignored);
  if (is_other(old)) return appendToFile(path, content, Durability::Cached);
  const Path real = exists(old) && is_symlink(path, ignored) ? canonical(path, ignored) : path;
  const Path temporary = real.parent_path() / fmt::format(".{}.{}.tmp", real.filename().string(), uniqueTag());
  int code = writeAll(temporary, O_EXCL, content, durability);
  if (code == 0 && is_regular_file(old)) permissions(temporary, old.permissions(), ignored);
  if (code == 0 && rename(temporary.c_str(), real.c_str()) != 0) code = errno;
  if (code != 0) {
    unlink(temporary.c_str());
    failToWrite(path, code);
  }
  if (durability == Durability::Synced) syncFolder(real.has_parent_path() ? real.parent_path() : ".");
}

void appendToFile(const Path& path, std::string_view content, Durability durability) {
  if (const int code = writeAll(path, O_APPEND, content, durability); code != 0) failToWrite(path, code);
}

bool sameContent(const Path& first, const Path& second) {
  try {
    return readFile(first) == readFile(second);
  } catch (const InputError&) {
    return false;
  }
}

void makeEmptyFolder(const Path& path, const std::string& whenFull) {
  std::error_code code;
  std::filesystem::create_directories(path, code);
  const bool empty = !code && std::filesystem::is_empty(path, code);
  if (code) throw InputError(path.string(), "cannot be made into a folder: " + code.message());
  if (!empty) throw InputError(path.string(), whenFull);
}

Path unusedPath(const Path& path) {
  Path candidate = path;
  std::error_code ignored;
  for (int n = 2; std::filesystem::exists(candidate, ignored); ++n) candidate = fmt::format("{}-{}", path.string(), n);
  return candidate;
}

FileLock::FileLock(const Path& path, const std::string& whenHeld)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) failToWrite(path, errno);
  struct flock lock = wholeFileLock();
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return;
  const int code = errno;
  close(descriptor_);
  if (code == EAGAIN || code == EACCES) throw InputError(path.parent_path().string(), whenHeld);
  failToWrite(path, code);
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::isHeld(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock lock = wholeFileLock();
  const bool held = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(descriptor);
  return held;
}

}  // namespace kiln
