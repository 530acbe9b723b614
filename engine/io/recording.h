#pragma once

#include <vector>

#include "engine/base/files.h"

namespace kiln {

/// Evenly sampled values: a sound, or the columns of a table.
struct Recording {
  struct Channel {
    std::string name;
    std::vector<float> values;
    int filledGaps = 0;  ///< Missing values, which were interpolated.
    double origin = 0;   ///< What the values are counted from.
  };

  std::vector<Channel> channels;
  size_t usual = 0;  ///< The channel to show first: a sound's first, a table's last.
  double rate = 1;   ///< Samples per unit.
  double start = 0;
  std::string unit = "sample";  ///< "s" for a sound, or the name of a table's time column.
};

/// A sound that libsndfile reads, or a text table (.csv, .tsv, .txt, .dat). Throws InputError, naming the cause.
Recording readRecording(const Path& path);

/// Columns may be separated by commas, semicolons, tabs or spaces. The first column that rises evenly is the time.
Recording parseTable(std::string text, const std::string& source);

}  // namespace kiln
