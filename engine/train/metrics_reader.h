#pragma once

#include <fstream>

#include "engine/base/files.h"
#include "engine/train/metrics.h"

namespace kiln {

/// Reads metrics.csv row by row, also while it grows, and also as a spreadsheet has saved it: with a byte-order mark,
/// CRLF, quotes, empty rows, or semicolons and decimal commas. Methods throw InputError, naming the line.
class MetricsReader {
 public:
  explicit MetricsReader(Path file);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  void requireColumns(const std::vector<std::string>& wanted) const;

  /// Moves to the next iteration, if the file has it yet. A last line without its end may be half written, so it counts
  /// only up to the iteration that is known to be `complete`.
  bool next(int complete);
  [[nodiscard]] int iteration() const { return iteration_; }
  /// The present row as Kiln writes it, without the line's end.
  [[nodiscard]] const std::string& line() const { return line_; }
  [[nodiscard]] MetricRow row() const;

 private:
  [[nodiscard]] std::string plain(std::string line) const;

  Path file_;
  std::ifstream stream_;
  std::vector<std::string> columns_;
  char separator_ = ',';
  std::string line_;
  int lineNumber_ = 1;
  int iteration_ = 0;
};

}  // namespace kiln
