#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/io/tables/options.h"

namespace kiln::tables {

inline bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool isLetter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }

/// A number as programs write it, with this decimal mark and nothing around it. It fits a float.
std::optional<double> plainNumber(std::string_view cell, Decimal decimal);

/// A number as people write it, such as "-$1,200.50" or "12 345,6 kg".
struct Amount {
  std::string digits;  ///< With the sign, points, commas and the exponent.
  std::string unit;    ///< What stood before or after them.

  static std::optional<Amount> in(std::string_view cell);
  /// The other mark must stand where it can mark thousands.
  [[nodiscard]] std::optional<double> value(Decimal decimal) const;
  /// Auto if it can be read with either.
  [[nodiscard]] Decimal markShown() const;
  [[nodiscard]] bool isAmbiguous() const;
};

/// With a decimal point or comma.
std::optional<double> numberIn(std::string_view cell);
/// Whether a cell is empty, or holds what some program writes in place of a missing number.
bool isMissing(std::string_view cell);

/// The usual marks of a gap, and those that the settings or the file add.
struct GapMarks {
  bool usual = true;
  std::vector<std::string> own;

  explicit GapMarks(const Options& options);
  [[nodiscard]] bool marksANumber(std::string_view cell) const;
  /// Among words, "NA" or "-" may well be one.
  [[nodiscard]] bool marksAWord(std::string_view cell) const;
};

/// In lower case, its runs of letters: "timeStamp_ms (UTC)" has time, stamp, ms and utc.
std::vector<std::string> wordsIn(std::string_view name);
bool isAmong(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace kiln::tables
