#include "engine/automata/goals/neighbourhoods.h"

#include <algorithm>
#include <unordered_map>

#include "engine/base/numbers.h"

namespace kiln::automata {
namespace {

constexpr int mostKeyChannels = 64 / neighbourhood;
constexpr size_t mostNeighbourhoods = 1 << 20;

struct Tally {
  std::array<int32_t, mostKeyChannels> balance{};  ///< Ones less zeros, in the training cases.
  std::array<int32_t, mostKeyChannels> firstCell{-1, -1, -1, -1, -1, -1, -1};
  bool isContradicted = false;
};

using Tallies = std::unordered_map<uint64_t, Tally>;

/// Bit 9 c + n is channel c of neighbour n.
uint64_t keyOf(const BitPlanes& state, const Grid& grid, int cell) {
  uint64_t key = 0;
  for (int which = 0; which < neighbourhood; ++which) {
    const int from = grid.neighbour(cell, which);
    for (int channel = 0; from >= 0 && channel < state.planes(); ++channel)
      key |= uint64_t{state.get(channel, from)} << (channel * neighbourhood + which);
  }
  return key;
}

Cases boardsOf(const Tallies& tallies, int channels, Boundary boundary) {
  std::vector<uint64_t> keys;
  for (const auto& [key, tally] : tallies) {
    if (std::ranges::count(tally.balance, 0) < mostKeyChannels) keys.push_back(key);
  }
  std::ranges::sort(keys);
  const Grid grid{countOf(keys), 3, 3, boundary};
  const BitPlanes empty(channels, grid.cells());
  Cases boards{grid, empty, 1, empty};
  BitPlanes scored = empty;
  for (int64_t board = 0; board < grid.batch; ++board) {
    const int64_t first = board * neighbourhood;
    for (int channel = 0; channel < channels; ++channel) {
      for (int which = 0; which < neighbourhood; ++which)
        boards.start.put(channel, first + which, (keys[board] >> (channel * neighbourhood + which) & 1U) != 0);
      const int balance = tallies.at(keys[board]).balance.at(channel);
      boards.wanted.put(channel, first + centre, balance > 0);
      scored.put(channel, first + centre, balance != 0);
    }
  }
  boards.scored = std::move(scored);
  return boards;
}

}  // namespace

std::optional<NeighbourhoodSurvey> surveyNeighbourhoods(const Cases& cases, Boundary boundary,
                                                        const std::vector<bool>& isForTraining) {
  const int channels = cases.start.planes();
  if (channels > mostKeyChannels) return std::nullopt;
  Grid grid = cases.grid;
  grid.boundary = boundary;
  const int cellsEach = grid.height * grid.width;
  Tallies tallies;
  int64_t contradicted = 0;
  std::pair<int64_t, int64_t> contradiction;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const uint64_t key = keyOf(cases.start, grid, cell);
    for (int channel = 0; channel < channels; ++channel) {
      if (cases.scored && !cases.scored->get(channel, cell)) continue;
      Tally& tally = tallies[key];
      const bool target = cases.wanted.get(channel, cell);
      if (isForTraining[cell / cellsEach]) tally.balance.at(channel) += target ? 1 : -1;
      int32_t& first = tally.firstCell.at(channel);
      if (first < 0) first = cell;
      if (tally.isContradicted || cases.wanted.get(channel, first) == target) continue;
      tally.isContradicted = true;
      if (contradicted == 0) contradiction = {first, cell};
      ++contradicted;
    }
    if (tallies.size() > mostNeighbourhoods) return std::nullopt;
  }
  return NeighbourhoodSurvey{std::ssize(tallies), contradicted, contradiction, boardsOf(tallies, channels, boundary)};
}

}  // namespace kiln::automata
