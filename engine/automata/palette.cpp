#include "engine/automata/palette.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "engine/base/numbers.h"
#include "engine/base/text.h"

namespace kiln::automata {
namespace {

using Colour = Palette::Colour;
using Histogram = std::map<Colour, int64_t>;

constexpr int mostBits = 4;

Colour colourAt(const Array& picture, int64_t cell) {
  Colour colour{};
  for (int part = 0; part < 3; ++part)
    colour.at(part) = static_cast<uint8_t>(std::lround(255 * picture.floats()[part * picture.size() / 3 + cell]));
  return colour;
}

int64_t squaredDistance(const Colour& a, const Colour& b) {
  int64_t total = 0;
  for (int part = 0; part < 3; ++part) total += int64_t{a.at(part) - b.at(part)} * (a.at(part) - b.at(part));
  return total;
}

size_t nearest(const std::vector<Colour>& entries, const Colour& colour) {
  const auto distance = [&](const Colour& entry) { return squaredDistance(entry, colour); };
  return std::ranges::min_element(entries, {}, distance) - entries.begin();
}

/// Each entry moves to the colour of the picture that lies nearest to the mean of those that it stands for.
void settle(std::vector<Colour>& entries, const Histogram& colours) {
  std::vector<std::array<int64_t, 4>> totals(entries.size());
  for (const auto& [colour, count] : colours) {
    std::array<int64_t, 4>& total = totals[nearest(entries, colour)];
    for (int part = 0; part < 3; ++part) total.at(part) += count * colour.at(part);
    total[3] += count;
  }
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (totals[entry][3] == 0) continue;
    Colour mean{};
    for (int part = 0; part < 3; ++part)
      mean.at(part) = static_cast<uint8_t>(totals[entry].at(part) / totals[entry][3]);
    const auto distance = [&](const auto& counted) { return squaredDistance(counted.first, mean); };
    entries[entry] = std::ranges::min_element(colours, {}, distance)->first;
  }
}

/// Adds the colour that is served worst until there are enough. Returns the mean squared error of a cell.
double grow(std::vector<Colour>& entries, size_t size, const Histogram& colours) {
  const auto error = [&](const auto& counted) {
    return counted.second * squaredDistance(entries[nearest(entries, counted.first)], counted.first);
  };
  while (entries.size() < size) entries.push_back(std::ranges::max_element(colours, {}, error)->first);
  for (int round = 0; round < 8; ++round) settle(entries, colours);
  int64_t total = 0;
  int64_t cells = 0;
  for (const auto& counted : colours) {
    total += error(counted);
    cells += counted.second;
  }
  return static_cast<double>(total) / static_cast<double>(cells);
}

std::vector<Colour> chooseEntries(const Histogram& colours, size_t limit) {
  constexpr double closeEnough = 16 * 16;  // Of 255 levels.
  std::vector<Colour> entries;
  if (colours.size() <= limit) {
    for (const auto& [colour, count] : colours) entries.push_back(colour);
    return entries;
  }
  entries.push_back(std::ranges::max_element(colours, {}, &Histogram::value_type::second)->first);
  for (size_t size = 2; size <= limit && grow(entries, size, colours) > closeEnough;) size *= 2;
  return entries;
}

/// The ground is the entry that is commonest along the edges.
size_t groundOf(const std::vector<Colour>& entries, const Array& picture) {
  const int64_t height = picture.shape()[1];
  const int64_t width = picture.shape()[2];
  std::vector<int> counts(entries.size());
  for (int64_t cell = 0; cell < height * width; ++cell) {
    if (cell < width || cell >= (height - 1) * width || cell % width == 0 || cell % width == width - 1)
      ++counts[nearest(entries, colourAt(picture, cell))];
  }
  return std::ranges::max_element(counts) - counts.begin();
}

/// Swaps entries, but not the ground, for as long as that makes a wrong bit less visible.
void arrange(std::vector<Colour>& entries) {
  const auto cost = [&] {
    int64_t total = 0;
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      for (size_t bit = 1; bit < entries.size(); bit *= 2)
        total += squaredDistance(entries[entry], entries[entry ^ bit]);
    }
    return total;
  };
  for (int64_t best = cost(), before = best + 1; best < before;) {
    before = best;
    for (size_t first = 1; first < entries.size(); ++first) {
      for (size_t second = 1; second < first; ++second) {
        std::swap(entries[first], entries[second]);
        if (cost() >= best) std::swap(entries[first], entries[second]);
        best = cost();
      }
    }
  }
}

}  // namespace

Palette Palette::of(const Array& picture, int limit) {
  Histogram colours;
  for (int64_t cell = 0; cell < picture.size() / 3; ++cell) ++colours[colourAt(picture, cell)];
  std::vector<Colour> entries = chooseEntries(colours, std::bit_floor(static_cast<size_t>(std::max(limit, 2))));
  std::swap(entries.front(), entries[groundOf(entries, picture)]);
  const Colour spare = entries.back();
  entries.resize(std::max<size_t>(2, std::bit_ceil(entries.size())), spare);
  arrange(entries);
  return {entries};
}

std::optional<Palette::Colour> Palette::parseColour(std::string_view text) {
  uint32_t value = 0;
  if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], text.end(), value, 16).ptr != text.end())
    return std::nullopt;
  return Colour{static_cast<uint8_t>(value >> 16), static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
}

std::string Palette::textOf(const Colour& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

std::optional<Palette> Palette::parse(std::string_view text) {
  Palette palette;
  for (const std::string_view word : split(text, ' ')) {
    const std::optional<Colour> colour = parseColour(word);
    if (!colour) return std::nullopt;
    palette.entries.push_back(*colour);
  }
  const size_t size = palette.entries.size();
  if (size < 2 || size > 1 << mostBits || !std::has_single_bit(size)) return std::nullopt;
  return palette;
}

std::string Palette::text() const {
  std::vector<std::string> words;
  words.reserve(entries.size());
  for (const Colour& entry : entries) words.push_back(textOf(entry));
  return joined(words, " ");
}

int Palette::bits() const { return ground ? 4 : std::countr_zero(entries.size()); }

std::array<float, 3> Palette::colourOf(std::span<const float> bits) const {
  std::array<float, 3> colour{};
  for (int part = 0; ground && part < 3; ++part) {
    const float behind = static_cast<float>(ground->at(part)) / 255 * (1 - std::clamp(bits[3], 0.F, 1.F));
    colour.at(part) = std::isfinite(bits[part] + behind) ? std::clamp(bits[part] + behind, 0.F, 1.F) : 0;
  }
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    float share = 1;
    for (size_t bit = 0; bit < bits.size(); ++bit) share *= (entry >> bit & 1U) != 0 ? bits[bit] : 1 - bits[bit];
    for (int part = 0; part < 3; ++part) colour.at(part) += share * static_cast<float>(entries[entry].at(part)) / 255;
  }
  return colour;
}

Array Palette::encoded(const Array& picture) const {
  const int64_t cells = picture.size() / 3;
  Array result({DType::F32, {bits(), picture.shape()[1], picture.shape()[2]}});
  for (int64_t cell = 0; cell < cells; ++cell) {
    const size_t entry = nearest(entries, colourAt(picture, cell));
    for (int bit = 0; bit < bits(); ++bit) result.floats()[bit * cells + cell] = static_cast<float>(entry >> bit & 1U);
  }
  return result;
}

Array Palette::decoded(const Array& cells) const {
  if (empty()) return cells;
  const int64_t count = cells.shape()[1] * cells.shape()[2];
  Array picture({DType::F32, {3, cells.shape()[1], cells.shape()[2]}});
  std::vector<float> own(bits());
  for (int64_t cell = 0; cell < count; ++cell) {
    for (int bit = 0; bit < bits(); ++bit) own[bit] = cells.floats()[bit * count + cell];
    const std::array<float, 3> colour = colourOf(own);
    for (int part = 0; part < 3; ++part) picture.floats()[part * count + cell] = colour.at(part);
  }
  return picture;
}

}  // namespace kiln::automata
