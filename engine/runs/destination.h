#pragma once

#include <optional>
#include <vector>

#include "engine/base/files.h"

namespace kiln {

/// A file that a command or a dialog was told to write. This alone decides whether it may be: never over one of the
/// command's inputs, by whatever name or link, and never over a file of a run or a sweep.
class Destination {
 public:
  /// Throws InputError if it may not. An input that is a folder stands for the sounds and pictures in it.
  Destination(Path file, const std::vector<Path>& inputs);
  /// Nothing for an empty name.
  static std::optional<Destination> ifNamed(const Path& file, const std::vector<Path>& inputs) {
    return file.empty() ? std::nullopt : std::optional(Destination(file, inputs));
  }

  [[nodiscard]] const Path& path() const { return file_; }
  /// Atomically. Throws Error on failure.
  void write(std::string_view content) const { replaceFile(file_, content); }

 private:
  Path file_;
};

}  // namespace kiln
