#include "engine/bench/review.h"

#include <algorithm>

#include "engine/automata/preview.h"
#include "engine/base/thread_pool.h"
#include "engine/experiment/picture_recipes.h"
#include "engine/experiment/presets.h"
#include "engine/runs/runs.h"
#include "engine/train/timing.h"

namespace kiln {
namespace {

void assess(Review& review) {
  if (!review.problems.empty()) return;
  const Experiment& experiment = review.followed;
  const double bytes = experiment.family->stepCost(experiment, review.material).bytes;
  review.problems = checkMemory(experiment, bytes);
  if (!review.problems.empty()) return;
  review.assessment = experiment.family->assess(experiment, review.material);
  review.trainingBytes = static_cast<int64_t>(bytes);
}

void reviewData(Review& review) {
  const Experiment& experiment = review.followed;
  if (!check(experiment.data).empty()) return;
  try {
    if (!review.material.data) review.material = experiment.family->read(experiment);
    assess(review);
  } catch (const InputError& error) {
    for (const Problem& problem : error.problems())
      review.problems.push_back(problem.key.empty() ? Problem{"data.train", problem.text()} : problem);
  } catch (const std::exception& error) {
    review.problems.push_back({"data.train", error.what()});
  }
}

void reviewGoal(Review& review) {
  const Experiment& experiment = review.followed;
  try {
    review.material = experiment.family->read(experiment);
  } catch (const InputError&) {
    return;  // `check` has reported why.
  }
  assess(review);

  // A sample need not take all the steps of a long rollout.
  std::shared_ptr<const automata::Goal> goal = review.material.goal;
  if (automata::Settings brief = experiment.automaton; !brief.task.kind->bringsStarts) {
    brief.task.steps = brief.task.kind->drawsPattern ? 1 : std::min(brief.task.steps, 64);
    goal = makeGoal(brief);
  }
  const automata::Showcase showcase = makeShowcase(*goal, nullptr, experiment.train.seed);
  const automata::Palette palette = goal->palette();
  review.target = palette.decoded(showcase.target);
  review.original = originalPicture(experiment);
  review.start = palette.decoded(Array(showcase.target.shape(), showcase.start.bits().toFloats(goal->channels())));
}

}  // namespace

bool readsAlike(const Experiment& first, Experiment second) {
  second.train = first.train;
  return first == second;
}

Review reviewExperiment(const Experiment& experiment, std::shared_ptr<const data::Dataset> data) {
  Review review{.followed = followed(experiment), .material = {.data = std::move(data)}};
  review.problems = check(review.followed);
  if (experiment.learnsFromData())
    reviewData(review);
  else
    reviewGoal(review);
  return review;
}

Experiment blankExperiment() { return loadExperiment(presetFile("blank"), {}, false); }

double estimateStepSeconds(Experiment experiment, Device device) {
  double scale = 1;
  const DeviceInfo::Kind kind = device.info().kind;
  if (experiment.automaton.fullColour && learnsPicture(experiment) && kind != DeviceInfo::Kind::SoftwareGpu) {
    // Its first steps say nothing of its later ones, in which the whole picture lives.
    const Workload cost = experiment.family->stepCost(experiment, experiment.family->read(experiment));
    if (kind == DeviceInfo::Kind::Gpu) return 3 * cost.gpuFloorSeconds;
    constexpr double meanOverLongest = 0.6;
    return meanOverLongest * cost.cpuSeconds * 2 / std::min(availableCores(), experiment.train.batch);
  }
  if (!experiment.learnsFromData()) {
    constexpr double longestSeconds = 0.07;
    const double seconds = experiment.family->stepCost(experiment, experiment.family->read(experiment)).cpuSeconds;
    automata::TaskSettings& task = experiment.automaton.task;
    std::vector<int*> sizes{&task.steps, &experiment.train.batch, &task.height, &task.width};
    if (task.kind->bringsStarts) sizes = {&experiment.train.batch};
    for (int* size : sizes) {
      while (seconds / scale > longestSeconds && *size > 1) {
        const int half = (*size + 1) / 2;
        scale *= static_cast<double>(*size) / half;
        *size = half;
      }
    }
    experiment.automaton.scoredSteps = std::min(experiment.automaton.scoredSteps, task.steps);
  }
  return scale * secondsPerStep(*makeTask(experiment, std::move(device)), experiment.train, 0.1);
}

}  // namespace kiln
