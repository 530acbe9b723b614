#include "engine/models/neural_ca/training/judge.h"

#include "engine/automata/streams.h"
#include "engine/models/neural_ca/training/pool.h"

namespace kiln::neural_ca {
namespace {

constexpr int trials = 16;
constexpr int stepsOfARun = 50;

/// 1 along a middle stretch of this length.
Tensor middleOf(int side, const Tensor& length) {
  const Tensor fromFirst = arange(side) - side / 2 + floorDivide(length, 2);
  return logicalAnd(fromFirst >= 0, fromFirst < length);
}

}  // namespace

Tensor targetPicture(const automata::Goal& goal) {
  return transpose(constant(goal.patternOn(goal.task().height, goal.task().width).value()), {1, 2, 0});
}

Tensor pictureLosses(const Tensor& states, const Tensor& target) {
  return mean(square(slice(states, 3, 0, alphaChannel + 1) - target), {1, 2, 3});
}

Judge::Judge(Device& device, const automata::Goal& goal, const Dynamics& dynamics, const Weights<Tensor>& weights,
             uint32_t seed)
    : device_(device),
      settings_(goal.settings()),
      seeds_(seedStates(trials, settings_.task.height, settings_.task.width, static_cast<int>(weights[3].size()))),
      states_(seeds_),
      program_([&] {
        const automata::TaskSettings& task = settings_.task;
        const Tensor cut = logicalAnd(reshape(middleOf(task.height, hole_), {-1, 1, 1}),
                                      reshape(middleOf(task.width, hole_), {-1, 1}));
        const Tensor fire = randomBernoulli({stepsOfARun, trials, task.height, task.width}, task.fireRate,
                                            {seed, automata::streams::check, draw_});
        const Tensor next = rollout(dynamics, weights, where(cut, 0.0, states_), fire, steps_, false);
        return device_.compile({mean(pictureLosses(next, targetPicture(goal)))}, {{states_, next}});
      }()) {}

std::vector<std::string> Judge::columns(const automata::TaskSettings& task) {
  std::vector<std::string> names{"loss_grown"};
  if (task.mustStay()) names.emplace_back("loss_stayed");
  if (task.mustHeal()) names.emplace_back("loss_healed");
  return names;
}

std::vector<double> Judge::losses(int iteration) {
  constexpr int stayingSteps = 1000;
  const automata::TaskSettings& task = settings_.task;
  device_.write(states_, seeds_);
  draws_ = static_cast<int>(scramble(iteration) >> 2U);
  std::vector<double> found{lossAfter(task.steps, 0)};
  if (task.mustStay()) found.push_back(lossAfter(stayingSteps, 0));
  if (task.mustHeal()) found.push_back(lossAfter(2 * task.steps, settings_.damage));
  return found;
}

double Judge::lossAfter(int steps, int hole) {
  for (int done = 0; done < steps; done += stepsOfARun) {
    program_.set(draw_, draws_++);
    program_.set(steps_, std::min(stepsOfARun, steps - done));
    program_.set(hole_, done == 0 ? hole : 0);
    program_.run();
  }
  return program_.output().item();
}

}  // namespace kiln::neural_ca
