#pragma once

#include <span>
#include <vector>

#include "engine/base/files.h"
#include "engine/io/tables/options.h"

namespace kiln {

namespace tables {
struct Table;
}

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
  std::string unit = "sample";  ///< "s", a unit of the calendar, or the name of a table's time column.
  tables::Notes notes{};        ///< How a table was read.
};

/// A sound that libsndfile reads, a text table or a .npy array. Throws InputError, naming the cause.
Recording readRecording(const Path& path, const tables::Options& options = {});

/// A channel for each column of numbers beside the time, and for each series that the rows part into. A column with
/// a fault is left out, unless it is the last.
Recording recordingOf(const tables::Table& table);

/// Interpolates the NaNs, unless all are, and returns how many it filled.
int fillGaps(std::span<float> values);

}  // namespace kiln
