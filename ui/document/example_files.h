#pragma once

#include <QString>

namespace kiln::ui {

/// Where a rule's examples are, as absolute paths.
struct ExampleFiles {
  QString name;
  QString starts;
  QString targets{};  ///< Empty for a film.
};

/// Whether this is an animated GIF, an array of grids of bits, or a folder of pictures, patterns or such arrays.
bool holdsExamples(const QString& path);

/// Pairs a file or folder with its partner by name, as "starts" with "targets". It also looks for a pair inside a
/// folder. Without a partner it is a film.
ExampleFiles examplesAround(const QString& path);

}  // namespace kiln::ui
