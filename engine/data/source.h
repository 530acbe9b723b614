#pragma once

#include <variant>

#include "engine/base/files.h"
#include "engine/data/cases.h"
#include "engine/data/table.h"

namespace kiln::data {

/// What a file or folder holds, before anything is decided about it.
struct Source {
  std::string name;
  std::variant<Table, Cases> content;

  [[nodiscard]] const Table* table() const { return std::get_if<Table>(&content); }
};

/// A .ts file, a .npy array, a sound, a folder of sounds, or else a text table. Throws InputError.
/// - labels: a file with a label for each case, if they are kept apart
/// - rate: what sounds are resampled to; 0 for the lowest among them
Source readSource(const Path& path, const Path& labels = {}, double rate = 0);

/// The format of the UCR, UEA and Monash archives.
Cases parseTs(std::string text, const std::string& source);
/// Channels are mixed to one. A sound's label is the name of the first folder that it lies in below `path`.
Cases readSounds(const Path& path, double rate);
bool isSoundFile(const Path& path);

}  // namespace kiln::data
