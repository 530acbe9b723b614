#include "engine/bench/review.h"

#include "engine/automata/goals/picture.h"
#include "engine/models/logic_ca/training/preview.h"
#include "engine/models/supervised/task.h"
#include "engine/train/timing.h"

namespace kiln {

namespace {

void reviewData(const Experiment& experiment, Review& review) {
  try {
    if (!check(experiment.data).empty()) return;
    if (!review.data)
      review.data =
          std::make_shared<data::Dataset>(loadDataset(experiment.data, supervised::formOf(experiment.architecture())));
    if (!review.problems.empty()) return;
    const double bytes = supervised::trainingBytes(experiment.architecture(), *review.data, experiment.train.batch);
    review.problems = checkMemory(experiment, bytes);
    if (!review.problems.empty()) return;
    const supervised::Model model(experiment.architecture(), review.data->schema, 0);
    review.parameters = model.parameterCount();
    review.trainingBytes = static_cast<int64_t>(bytes);
    if (model.hasGates() && experiment.train.rate < 0.01)
      review.advice.push_back({"train.rate", "logic gates need a high rate, such as 0.05"});
  } catch (const InputError& error) {
    for (const Problem& problem : error.problems())
      review.problems.push_back(problem.key.empty() ? Problem{"data.train", problem.text()} : problem);
  } catch (const std::exception& error) {
    review.problems.push_back({"data.train", error.what()});
  }
}

}  // namespace

bool readsAlike(const Experiment& first, Experiment second) {
  second.train = first.train;
  return first == second;
}

Review reviewExperiment(const Experiment& experiment, std::shared_ptr<const data::Dataset> data) {
  Review review{.problems = check(experiment), .advice = {}, .start = Array(), .target = Array()};
  if (experiment.learnsFromData()) {
    review.data = std::move(data);
    reviewData(experiment, review);
    return review;
  }
  if (review.problems.empty())
    review.problems =
        checkMemory(experiment, static_cast<double>(trainingBytes(experiment.automaton, experiment.train.batch)));
  logic_ca::Settings shown = experiment.automaton;
  const int channels = shown.model.channels = shown.task.scoredChannels();
  shown.task.steps = shown.task.goal == logic_ca::Goal::Life ? std::min(shown.task.steps, 64) : 1;
  try {
    const logic_ca::Scene scene(shown, makeTarget(shown.task), experiment.train.seed);
    review.target = scene.target;
    review.start = Array(scene.target.shape(), scene.start.toFloats(channels));
    if (review.problems.empty()) review.advice = advise(experiment.automaton, review.target);
  } catch (const InputError&) {
    review.target = Array();  // `check` has reported why.
  }
  return review;
}

Experiment blankExperiment() {
  Experiment experiment;
  logic_ca::TaskSettings& task = experiment.automaton.task;
  task.goal = logic_ca::Goal::Picture;
  task.width = task.height = 12;
  task.start = logic_ca::Start::Seed;
  task.steps = 10;
  experiment.automaton.model = {
      .channels = 64, .kernels = 4, .update = {512, 512, 512, 512, 256, 128, 64}, .passLogit = 9};
  experiment.train.iterations = 3000;
  experiment.train.batch = 1;
  experiment.train.hardenThreshold = 0.02;
  experiment.train.hardenIterations = 300;
  return experiment;
}

double estimateStepSeconds(Experiment experiment, Device device) {
  if (experiment.learnsFromData())
    return secondsPerStep(*makeTask(experiment, std::move(device)), experiment.train, 0.1);
  logic_ca::TaskSettings& task = experiment.automaton.task;
  const auto work = [&] {
    return static_cast<double>(experiment.automaton.model.gatesPerCell()) * task.width * task.height * task.steps *
           experiment.train.batch;
  };
  const double whole = work();
  constexpr double mostWork = 2e8;
  for (int* size : {&task.steps, &experiment.train.batch, &task.height, &task.width}) {
    while (work() > mostWork && *size > 1) *size = (*size + 1) / 2;
  }
  experiment.automaton.scoredSteps = std::min(experiment.automaton.scoredSteps, task.steps);
  return secondsPerStep(*makeTask(experiment, std::move(device)), experiment.train, 0.1) * whole / work();
}

}  // namespace kiln
