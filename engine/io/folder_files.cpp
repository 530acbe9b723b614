#include "engine/io/folder_files.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {

std::vector<std::string> gridSuffixes() { return {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".rle", ".cells"}; }

std::vector<std::string> soundSuffixes() {
  return {".wav", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf", ".mp3", ".ogg", ".opus", ".rf64", ".w64"};
}

std::vector<std::string> tableSuffixes() { return {".csv", ".tsv", ".txt", ".dat", ".log"}; }

bool hasSuffix(const Path& path, const std::vector<std::string>& suffixes) {
  return std::ranges::count(suffixes, lowerCase(path.extension().string())) > 0;
}

std::vector<Path> learnableFiles(const Path& path) {
  std::vector<std::string> suffixes = gridSuffixes();
  std::ranges::copy(soundSuffixes(), std::back_inserter(suffixes));
  const std::vector<Path> files = filesBelow(path, suffixes);
  return files.empty() ? filesBelow(path, tableSuffixes()) : files;
}

std::vector<Path> filesBelow(const Path& path, const std::vector<std::string>& suffixes) {
  std::error_code code;
  if (!std::filesystem::is_directory(path, code)) return {path};
  std::vector<Path> files;
  using std::filesystem::directory_options;
  for (std::filesystem::recursive_directory_iterator entry(path, directory_options::follow_directory_symlink, code),
       end;
       !code && entry != end; entry.increment(code)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= 3) entry.disable_recursion_pending();
    if (!hidden && hasSuffix(entry->path(), suffixes)) files.push_back(entry->path());
  }
  if (code) throw InputError(path.string(), "cannot be read: " + code.message());
  std::ranges::sort(files);
  return files;
}

}  // namespace kiln
