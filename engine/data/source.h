#pragma once

#include <variant>

#include "engine/base/files.h"
#include "engine/data/cases.h"
#include "engine/data/settings.h"
#include "engine/io/tables/table.h"

namespace kiln::data {

using tables::Column;
using tables::Table;

/// What a file or folder holds, before anything is decided about it.
struct Source {
  std::string name;
  std::variant<std::vector<Table>, Cases> content;
  Notes notes{};
  bool labelledByPath = false;  ///< Whether each table's last column holds the name of its folder or file.

  /// Empty if it holds series.
  [[nodiscard]] std::span<const Table> tables() const;
  /// The first, or null.
  [[nodiscard]] const Table* table() const { return tables().empty() ? nullptr : tables().data(); }
  /// What to call one of its files.
  [[nodiscard]] std::string shortName(const Path& file) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& message) const;
};

/// A .ts file, a .npy array, a sound, pictures, a folder of sounds or of logs, or else a text table. Throws InputError.
/// - labels: a file with a label for each case, if they are kept apart
Source readSource(const Path& path, const Path& labels = {}, const Reading& reading = {});

/// The format of the UCR, UEA and Monash archives.
Cases parseTs(std::string text, const std::string& source);
/// Channels are mixed to one, and resampled to the rate, or at 0 to the lowest. A sound's label is the name of the
/// first folder that it lies in below `path`.
Cases readSounds(const Path& path, double rate, Notes& notes);
/// From one column, one beside an index, or one for each class. Throws InputError unless there are `wanted`.
std::vector<std::string> readLabels(const Path& file, size_t wanted, const std::string& cases, Notes& notes);

/// Whether a column's heading says that it holds the classes.
bool isCalledLabel(const Column& column);

}  // namespace kiln::data
