#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kiln {

using Path = std::filesystem::path;

inline constexpr uintmax_t largestFile = uintmax_t{4} << 30;

/// The whole file. Throws InputError when it is missing, unreadable or larger than `limit` bytes.
std::string readFile(const Path& path, uintmax_t limit = largestFile);

/// Whether a write must survive a power cut, which costs a wait for the disk.
enum class Durability : uint8_t { Synced, Cached };

/// Writes a file so that readers see either all of the old content or all of the new. Throws Error on failure.
void replaceFile(const Path& path, std::string_view content, Durability durability = Durability::Synced);

/// Adds to the end of a file. Throws Error on failure.
void appendToFile(const Path& path, std::string_view content, Durability durability);

/// Whether both files can be read, and hold the same bytes.
bool sameContent(const Path& first, const Path& second);

/// Makes a folder and its parents. Throws InputError if that fails, or with `whenFull` if it holds anything already.
void makeEmptyFolder(const Path& path, const std::string& whenFull);

/// `path` if nothing is there, otherwise the first free one of path-2, path-3, ...
Path unusedPath(const Path& path);

/// An exclusive advisory lock, which the system releases when its process dies.
class FileLock {
 public:
  /// Throws InputError with `whenHeld` if another holder has it.
  FileLock(const Path& path, const std::string& whenHeld);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// Asks without taking the lock, so a reader never gets in a writer's way.
  static bool isHeld(const Path& path);

 private:
  int descriptor_;
};

}  // namespace kiln
