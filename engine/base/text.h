#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Text helpers. None of them depends on the locale.
namespace kiln {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// Empty unless the whole text, spaces aside, is one number.
std::optional<int64_t> parseInteger(std::string_view text);
std::optional<double> parseReal(std::string_view text);

/// The candidate that `word` most plausibly misspells, if any is close.
std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates);

/// A short name for a file: the text's letters and digits with dashes between, or `otherwise` if it has none.
std::string slug(std::string_view text, std::string_view otherwise);

/// Such as "1 row" and "2 rows".
std::string counted(size_t count, std::string_view noun);
std::string formatBytes(int64_t bytes);
std::string formatDuration(double seconds);

/// Text as one CSV cell: quoted where needed, and never a live spreadsheet formula.
std::string csvCell(std::string_view text);

}  // namespace kiln
