#include "engine/io/folder_files.h"

#include <algorithm>
#include <functional>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

/// Until the visitor returns false.
std::error_code visitFilesBelow(const Path& folder, const std::function<bool(const Path&)>& visit) {
  std::error_code code;
  using std::filesystem::directory_options;
  for (std::filesystem::recursive_directory_iterator entry(folder, directory_options::follow_directory_symlink, code),
       end;
       !code && entry != end; entry.increment(code)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= 3) entry.disable_recursion_pending();
    if (!hidden && !visit(entry->path())) break;
  }
  return code;
}

}  // namespace

std::vector<std::string> gridSuffixes() { return {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".rle", ".cells"}; }

std::vector<std::string> pictureSuffixes() {
  return {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm"};
}

std::vector<std::string> soundSuffixes() {
  return {".wav", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf", ".mp3", ".ogg", ".opus", ".rf64", ".w64"};
}

std::vector<std::string> tableSuffixes() { return {".csv", ".tsv", ".txt", ".dat", ".log"}; }

bool hasSuffix(const Path& path, const std::vector<std::string>& suffixes) {
  return std::ranges::count(suffixes, lowerCase(path.extension().string())) > 0;
}

bool isFolderOfPictures(const Path& path) {
  constexpr int enough = 200;
  int pictures = 0;
  int others = 0;
  if (std::error_code ignored; !is_directory(path, ignored)) return false;
  visitFilesBelow(path, [&](const Path& file) {
    pictures += hasSuffix(file, pictureSuffixes()) ? 1 : 0;
    others += hasSuffix(file, soundSuffixes()) || hasSuffix(file, tableSuffixes()) ? 1 : 0;
    return pictures + others < enough;
  });
  return pictures > 2 * others;
}

std::vector<Path> learnableFiles(const Path& path) {
  std::vector<std::string> suffixes = gridSuffixes();
  if (isFolderOfPictures(path)) std::ranges::copy(pictureSuffixes(), std::back_inserter(suffixes));
  std::ranges::copy(soundSuffixes(), std::back_inserter(suffixes));
  const std::vector<Path> files = filesBelow(path, suffixes);
  return files.empty() ? filesBelow(path, tableSuffixes()) : files;
}

std::vector<Path> filesBelow(const Path& path, const std::vector<std::string>& suffixes) {
  std::error_code code;
  if (!std::filesystem::is_directory(path, code)) return {path};
  std::vector<Path> files;
  code = visitFilesBelow(path, [&](const Path& file) {
    if (hasSuffix(file, suffixes)) files.push_back(file);
    return true;
  });
  if (code) throw InputError(path.string(), "cannot be read: " + code.message());
  std::ranges::sort(files);
  return files;
}

}  // namespace kiln
