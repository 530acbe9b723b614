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

/// Whether anything is at the path. What cannot be looked at is not.
bool isThere(const Path& path);

/// Whether both files can be read, and hold the same bytes.
bool sameContent(const Path& first, const Path& second);

/// Makes a folder and its parents, unless they are there. Throws InputError if that fails.
void makeFolder(const Path& path);

/// `path` if nothing is there, otherwise the first free one of path-2, path-3, ...
Path unusedPath(const Path& path);

}  // namespace kiln
