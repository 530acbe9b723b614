#include "engine/models/logic_lanes/model/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"

namespace kiln::logic_lanes {
namespace {

constexpr int longestSide = 64;

/// How many of a pattern's values differ from their right or lower neighbour's.
int64_t edgesOf(const Array& pattern) {
  const int64_t height = pattern.shape()[1];
  const int64_t width = pattern.shape()[2];
  const std::span<const float> values = pattern.floats();
  int64_t edges = 0;
  for (int64_t at = 0; at < pattern.size(); ++at) {
    if (at % width + 1 < width && values[at] != values[at + 1]) ++edges;
    if (at / width % height + 1 < height && values[at] != values[at + width]) ++edges;
  }
  return edges;
}

void checkTask(const automata::Settings& settings, Problems& problems) {
  const automata::TaskSettings& task = settings.task;
  if (std::max(task.width, task.height) > longestSide) {
    problems.push_back(
        {task.width > longestSide ? "task.width" : "task.height",
         fmt::format("lanes grow pictures of up to {0}×{0} cells; use a smaller grid, and the picture is "
                     "scaled to fit it",
                     longestSide)});
  } else if (task.steps < stepsToFill(task)) {
    problems.push_back(
        {"task.steps", fmt::format("the corners of a {}×{} grid are born at step {}; allow that many steps, "
                                   "or use a smaller grid",
                                   task.width, task.height, stepsToFill(task))});
  }
  if (task.start != automata::Start::Seed)
    problems.push_back({"task.start", "lanes grow from a seed, so this must be seed"});
  if (task.boundary != Boundary::Zero)
    problems.push_back({"task.boundary", "lanes need to know their side of the seed, so this must be zero"});
  if (task.mustHeal() && settings.damage == std::min(task.width, task.height))
    problems.push_back({"train.damage", "a hole must leave part of the seed's row and of its column; make it smaller"});
}

}  // namespace

StackShape ModelSettings::stateStack(int shown) const {
  const int state = channels - shown - fixedChannels;
  return {.given = sideFlags, .isRecurrent = true, .layers = stateLayers, .lanes = state, .outputs = state};
}

StackShape ModelSettings::pictureStack(int shown) const {
  return {.given = sideFlags + stateStack(shown).outputs,
          .isRecurrent = false,
          .layers = layers,
          .lanes = lanes,
          .outputs = shown * votes};
}

Fields describe(ModelSettings& model) {
  return {
      Field::integer({"model.channels", "Channels",
                      "The bits of a cell: those that are shown, five for the fixed gates, and its state."},
                     model.channels, fixedChannels + 2, 512),
      Field::integer({"model.state_layers", "State layers",
                      "The layers that compute a cell's state from those of its two neighbours toward the seed."},
                     model.stateLayers, 1, 32),
      Field::integer({"model.loop_length", "Loop length",
                      "The state's lanes start as loops of up to this many, which count the rows and columns from the "
                      "seed. With 0 they start at random, which is enough only for small pictures."},
                     model.loopLength, 0, 256),
      Field::integer({"model.layers", "Picture layers", "The layers that compute what a cell shows from its state."},
                     model.layers, 1, 32),
      Field::integer({"model.lanes", "Lanes", "The gates of each picture layer."}, model.lanes, 1, 1536),
      Field::integer({"model.votes", "Votes", "A shown channel is the majority of this many lanes: an odd number."},
                     model.votes, 1, 1023),
      Field::real({"model.pass_logit", "Pass logit", "How firmly each gate starts by passing its lane on."},
                  model.passLogit, 0, 12),
      Field::real({"train.state_rate", "State rate", "The state layers learn at this share of the rate."},
                  model.stateRate, 0, 1),
      Field::flag(
          {"train.rewire", "Rewire",
           "A gate that ignores its second input tries another in each iteration, and keeps the more promising."},
          model.rewire),
      Field::real({"train.mend_below", "Mend below", "Lanes are never mended, so this is 0."}, model.mendBelow, 0, 0),
  };
}

int stepsToFill(const automata::TaskSettings& task) { return task.width / 2 + task.height / 2 + 1; }

ModelSettings suitedModel(const automata::Goal& goal, bool withLoops) {
  const automata::TaskSettings& task = goal.task();
  const int reach = std::min(longestSide, std::max(task.width, task.height)) / 2;
  const int64_t edges = edgesOf(goal.patternOn(task.height, task.width).value());
  ModelSettings model;
  model.channels = goal.channels() + fixedChannels + (withLoops ? 2 : 9) * reach + 8;
  model.stateLayers = withLoops ? 2 : 6;
  model.stateRate = withLoops ? 0.1 : 0.7;
  model.loopLength = reach / 2 + 1;  // A loop of n lanes counts to 2n.
  model.lanes =
      static_cast<int>(std::clamp<int64_t>(64 * ceilDiv(edges + task.width * task.height / 16, 100), 128, 1536));
  model.layers = model.lanes > 256 ? 12 : 10;
  model.votes = suitedVotes(model.lanes, goal.channels());
  return model;
}

int suitedVotes(int lanes, int shown) { return std::max(lanes / 4 / shown - 1, 0) | 1; }

Problems check(const ModelSettings& model, const automata::Settings& settings, int shown) {
  Problems problems;
  checkTask(settings, problems);
  if (model.stateStack(shown).outputs < 1) {
    problems.push_back({"model.channels", fmt::format("{} are shown and {} are fixed, which leaves none for the state",
                                                      shown, fixedChannels)});
  }
  if (model.votes % 2 == 0) problems.push_back({"model.votes", "must be odd, so that there is a majority"});
  if (shown * model.votes > model.lanes) {
    problems.push_back({"model.lanes", fmt::format("{} votes for each of {} shown channels need {} lanes", model.votes,
                                                   shown, shown * model.votes)});
  }
  return problems;
}

Problems advise(const ModelSettings& model, const automata::Goal& goal, int batch) {
  const automata::Settings& settings = goal.settings();
  const ModelSettings suited = suitedModel(goal, model.loopLength > 0);
  Problems advice;
  for (const auto& [key, isSet] : {std::pair{"train.pool", settings.pool > 0},
                                   {"train.scored_steps", settings.scoredSteps > 1},
                                   {"train.batch", batch > 1}}) {
    if (isSet) advice.push_back({key, "has no effect on how lanes learn: they train on one growth from the seed"});
  }
  for (const auto& [key, own, wanted] :
       {std::tuple{"model.channels", model.channels, suited.channels}, {"model.lanes", model.lanes, suited.lanes}}) {
    if (3 * own < 2 * wanted)
      advice.push_back(
          {key, fmt::format("{} are too few for this picture; use about {}, or a smaller grid", own, wanted)});
  }
  return advice;
}

}  // namespace kiln::logic_lanes
