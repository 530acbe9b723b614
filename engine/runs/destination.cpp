#include "engine/runs/destination.h"

#include "engine/base/error.h"
#include "engine/io/folder_files.h"
#include "engine/runs/sweep.h"

namespace kiln {
namespace {

bool isSameFile(const Path& first, const Path& second) {
  std::error_code ignored;
  return std::filesystem::equivalent(first, second, ignored);
}

/// The path must be free of links.
bool belongsToARun(const Path& file) {
  const Path folder = file.parent_path();
  const std::string name = file.filename().string();
  if (Sweep::isIn(folder) && (name == "sweep.json" || name == "table.csv")) return true;
  const bool isStored = RunFolder(folder).wasBegun() || Sweep::isIn(folder.parent_path());
  return isStored && isThere(folder / run_files::experiment) && run_files::includes(name);
}

}  // namespace

Destination::Destination(Path file, const std::vector<Path>& inputs) : file_(std::move(file)) {
  std::error_code ignored;
  if (is_other(status(file_, ignored))) return;  // A pipe or a device holds nothing to lose.
  if (is_directory(file_, ignored)) throw InputError(file_.string(), "is a folder; name a file to write");
  if (belongsToARun(weakly_canonical(absolute(file_), ignored)))
    throw InputError(file_.string(), "is a file of a run or a sweep, which only training writes; choose another name");
  if (!isThere(file_)) return;
  for (const Path& input : inputs) {
    for (const Path& read : learnableFiles(input)) {
      if (isSameFile(file_, read))
        throw InputError(file_.string(), "would replace the input " + read.string() + "; choose another name");
    }
  }
}

}  // namespace kiln
