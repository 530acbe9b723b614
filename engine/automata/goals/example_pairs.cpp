#include "engine/automata/goals/example_pairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/numbers.h"
#include "engine/base/text.h"

namespace kiln::automata {
namespace {

InputError refusal(const char* key, const std::string& message) { return InputError({Problem{key, message}}); }

std::set<std::string> stemsOf(const Grids& grids) {
  std::set<std::string> stems;
  for (const Grids::Origin& origin : grids.origins) {
    if (origin.index < 0) stems.insert(lowerCase(Path(origin.file).stem().string()));
  }
  return stems;
}

/// Where two folders share names, a name in only one would shift all later pairs.
void requirePartners(const Grids& starts, const Grids& targets) {
  const std::set<std::string> first = stemsOf(starts);
  const std::set<std::string> second = stemsOf(targets);
  std::vector<std::string> alone;
  std::ranges::set_symmetric_difference(first, second, std::back_inserter(alone));
  if (alone.empty() || alone.size() == first.size() + second.size()) return;
  const bool isStart = first.contains(alone[0]);
  throw refusal("task.targets", fmt::format("the {} named {} has no {} of that name", isStart ? "start" : "target",
                                            alone[0], isStart ? "target" : "start"));
}

}  // namespace

ExamplePairs::ExamplePairs(const Path& starts, const Path& targets, int steps, Boundary boundary) {
  if (starts.empty()) throw refusal("task.starts", "choose a .npy file, a GIF or a folder that holds the examples");
  try {
    grids_ = readGrids(targets.empty() ? std::vector{starts} : std::vector{starts, targets});
  } catch (const InputError& error) {
    const std::string& source = error.problems().at(0).source;
    const bool inTargets =
        !targets.empty() && (source == targets.string() || source.starts_with((targets / "").string()));
    throw refusal(inTargets ? "task.targets" : "task.starts", error.what());
  }
  if (targets.empty())
    pairFrames(steps);
  else
    pairInOrder();
  makeCases(steps, boundary);
}

void ExamplePairs::pairFrames(int steps) {
  const Grids& frames = grids_.front();
  for (int frame = 0; frame + steps < frames.count(); ++frame) {
    if (frames.origins[frame].film == frames.origins[frame + steps].film) pairs_.push_back({frame, frame + steps});
  }
  if (!pairs_.empty()) return;
  throw refusal(
      "task.starts",
      fmt::format("{} holds {}, and no two frames of a film lie {} apart; give task.targets, or fewer task.steps",
                  frames.origins[0].file, frames.description(), steps));
}

void ExamplePairs::pairInOrder() {
  const Grids& starts = grids_.front();
  const Grids& targets = grids_.back();
  requirePartners(starts, targets);
  if (starts.description() != targets.description()) {
    throw refusal("task.targets",
                  fmt::format("the targets, from {} on, are {}, but the starts, from {} on, are {}", targets.nameOf(0),
                              targets.description(), starts.nameOf(0), starts.description()));
  }
  for (int index = 0; index < starts.count(); ++index) pairs_.push_back({index, index});
}

void ExamplePairs::makeCases(int steps, Boundary boundary) {
  const Grids& starts = grids_.front();
  const Grids& targets = grids_.back();
  const Grid grid{countOf(pairs_), starts.height, starts.width, boundary};
  const BitPlanes empty(starts.channels, grid.cells());
  cases_ = {grid, empty, steps, empty};
  BitPlanes scored = empty;
  for (int64_t at = 0; at < grid.cells(); ++at) {
    const Pair pair = pairs_[at / starts.cells()];
    for (int channel = 0; channel < starts.channels; ++channel) {
      const int8_t start = starts.at(pair.start, at % starts.cells(), channel);
      const int8_t target = targets.at(pair.target, at % starts.cells(), channel);
      if (start == Grids::unknown)
        throw refusal("task.starts", placeOf(at) + " is NaN or transparent, which only a cell of a target may be");
      cases_.start.put(channel, at, start == 1);
      cases_.wanted.put(channel, at, target == 1);
      scored.put(channel, at, target != Grids::unknown);
    }
  }
  cases_.scored = std::move(scored);
}

std::string ExamplePairs::placeOf(int64_t cell) const {
  const Grids& starts = grids_.front();
  return starts.placeOf(pairs_[cell / starts.cells()].start, cell % starts.cells());
}

std::string ExamplePairs::description() const {
  const Grids& starts = grids_.front();
  std::string text = grids_.size() == 1 ? fmt::format("{} pairs of frames from {}", pairs_.size(), starts.description())
                                        : starts.description() + " and their targets";
  if (starts.cellSide > 1) text += fmt::format(", in which a cell is {0}×{0} pixels", starts.cellSide);
  return text;
}

}  // namespace kiln::automata
