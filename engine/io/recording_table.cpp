#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/io/recording.h"
#include "engine/io/text_rows.h"

namespace kiln {
namespace {

Recording::Channel filled(std::string name, const std::vector<double>& values) {
  Recording::Channel channel{.name = std::move(name), .values = {}, .origin = originOf(values)};
  for (const double value : values) channel.values.push_back(static_cast<float>(value - channel.origin));
  channel.filledGaps = fillGaps(channel.values);
  return channel;
}

}  // namespace

Recording parseTable(std::string text, const std::string& source) {
  const std::vector<TextRow> all = rowsOf(toUtf8(std::move(text)), source);
  std::map<size_t, size_t> numbers;
  for (const TextRow& row : all) {
    for (size_t column = 0; column < row.cells.size(); ++column) numbers[column] += numberIn(row.at(column)) ? 1 : 0;
  }
  std::erase_if(numbers, [&](const auto& entry) { return entry.second < 2 || 3 * entry.second < all.size(); });
  if (numbers.empty()) throw InputError(source, "has no column of numbers");
  // The data start where every column of numbers holds one or a gap, and not all of them a gap.
  const auto hasNumber = [&](const TextRow& row) {
    return std::ranges::any_of(numbers, [&](const auto& entry) { return numberIn(row.at(entry.first)).has_value(); });
  };
  auto first = std::ranges::find_if(all, [&](const TextRow& row) {
    return hasNumber(row) && std::ranges::all_of(numbers, [&](const auto& entry) {
             return numberIn(row.at(entry.first)) || isMissing(row.at(entry.first));
           });
  });
  if (first == all.end()) throw InputError(source, "has fewer than two rows of numbers");
  // A damaged first row must be reported, not taken for the headings.
  const auto isDated = [](const TextRow& row) {
    return row.cells.size() > 1 && row.at(0).find_first_of("0123456789") == 0;
  };
  while (first - all.begin() > 1 && (hasNumber(first[-1]) || (isDated(first[-1]) && first[-2].cells.size() > 1)))
    --first;
  if (all.end() - first < 2) throw InputError(source, "has fewer than two rows of numbers");

  Recording table;
  bool timed = false;
  for (const auto& [column, count] : numbers) {
    const std::string_view heading = first == all.begin() ? "" : std::prev(first)->at(column);
    const std::string name = heading.empty() ? std::to_string(column + 1) : std::string(heading);
    const std::vector<double> values = readColumn({first, all.end()}, column, source);
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;
    const double spacing = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    const auto uneven = [&](double a, double b) { return !(std::abs(b - a - spacing) < 0.05 * spacing); };
    const bool spare = !table.channels.empty() || column != numbers.rbegin()->first;
    if (!timed && spare && (column == 0 || values.size() > 3) &&
        std::ranges::adjacent_find(values, uneven) == values.end()) {
      timed = true;
      table.rate = 1 / spacing;
      table.start = values.front();
      table.unit = heading.empty() ? "time unit" : lowerCase(name);
    } else {
      table.channels.push_back(filled(name, values));
    }
  }
  if (table.channels.empty()) throw InputError(source, "has a time column but no values");
  table.usual = table.channels.size() - 1;
  return table;
}

}  // namespace kiln
