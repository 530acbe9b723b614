#include "engine/models/neural_ca/model/settings.h"

#include <algorithm>

namespace kiln::neural_ca {

bool growsPicture(const automata::Settings& settings) { return settings.task.kind->hasFullColour; }

Dynamics ModelSettings::dynamics(const automata::Goal& goal) const {
  return {perception, goal.task().boundary, growsPicture(goal.settings())};
}

int64_t ModelSettings::weights() const {
  return (int64_t{Dynamics{perception}.filters()} * channels + 1) * hidden + int64_t{hidden + 1} * channels;
}

int ModelSettings::shortestRollout(const automata::Settings& settings) const {
  return settings.pool > 0 && rollout > 0 ? rollout : settings.task.steps;
}

int ModelSettings::longestRollout(const automata::Settings& settings) const {
  return shortestRollout(settings) + settings.extraSteps;
}

double ModelSettings::rateShare(int iteration) const {
  const double warmth = iteration < warmUp ? static_cast<double>(iteration) / warmUp : 1;
  if (iteration <= decayFrom) return warmth;
  if (iteration >= decayUntil) return warmth * finalRate;
  return warmth * std::lerp(1.0, finalRate, static_cast<double>(iteration - decayFrom) / (decayUntil - decayFrom));
}

Fields describe(ModelSettings& model, const automata::Settings& settings) {
  constexpr int many = 100'000'000;
  const bool picture = growsPicture(settings);
  return {
      Field::integer({"model.channels", "Channels",
                      "The numbers in a cell. For a picture, the first four are its colour and its alpha."},
                     model.channels, 1, mostChannels),
      Field::integer({"model.hidden", "Hidden units", "The width of the network that each cell runs."}, model.hidden, 1,
                     mostHidden),
      Field::choice({"model.perception", "Perception",
                     "A cell reads each channel's value and two Sobel gradients, or all nine cells around it, which "
                     "most rules need."},
                    model.perception, {"sobel", "neighbours"})
          .worded({"Sobel filters", "All nine cells"}),
      Field::integer({"train.rollout", "Rollout",
                      "How many steps an iteration runs, before any extra ones. The pool carries growth on from there. "
                      "With 0, it is task.steps."},
                     model.rollout, 0, 10000)
          .in("steps")
          .when(settings.pool > 0 || settings.task.mustStay(), "train.pool"),
      Field::real({"train.damaged_share", "Damaged share", "The share of each batch that loses a disc of cells."},
                  model.damagedShare, 0, 1)
          .when(picture && settings.task.mustHeal(), "a picture that must heal"),
      Field::flag({"train.central_damage", "Central damage",
                   "Discs fall more often near the middle, where they part the picture and are hardest to heal."},
                  model.centralDamage)
          .when(picture && settings.task.mustHeal(), "a picture that must heal"),
      Field::real({"train.keep_worst", "Keep worst",
                   "How often the best of a batch gives way to a seed in place of the worst, which is usually half "
                   "healed and can then go on."},
                  model.keepWorst, 0, 1)
          .when(picture && settings.task.mustHeal(), "a picture that must heal"),
      Field::real({"train.loss_power", "Loss power",
                   "Each grid's loss is raised to this power. Below 1, one bad grid does not drown out the others."},
                  model.lossPower, 0.01, 1)
          .when(picture, "a picture"),
      Field::real({"train.pool_limit", "Pool limit",
                   "An end whose loss is above this many times an empty grid's goes back to the pool as a seed."},
                  model.poolLimit, 0.01, 1000)
          .when(picture, "a picture"),
      Field::integer({"train.precondition_every", "Precondition every",
                      "Adam works in the principal axes of each layer's gradients, which are found anew after this "
                      "many iterations. With 0, it is plain Adam."},
                     model.preconditionEvery, 0, 10000)
          .in("iterations"),
      Field::integer({"train.warm_up", "Warm up", "The rate rises from 0 over this many iterations."}, model.warmUp, 0,
                     many)
          .in("iterations"),
      Field::integer({"train.decay_from", "Decay from", "After this iteration the rate falls, in a straight line."},
                     model.decayFrom, 0, many),
      Field::integer({"train.decay_until", "Decay until", "From this iteration the rate stays at its final share."},
                     model.decayUntil, 0, many),
      Field::real({"train.final_rate", "Final rate", "The share of the rate that is left after the decay."},
                  model.finalRate, 0, 1),
      Field::real({"train.tolerance", "Tolerance",
                   "A picture counts as solved if each of its losses is at most this share of an empty grid's."},
                  model.tolerance, 0, 1)
          .when(picture, "a picture"),
  };
}

Problems check(const ModelSettings& model, const automata::Settings& settings) {
  Problems problems;
  if (settings.scoredSteps > 1)
    problems.push_back({"train.scored_steps", "a neural automaton is scored at its last step, so this must be 1"});
  if (model.decayUntil < model.decayFrom)
    problems.push_back({"train.decay_until", "must not come before train.decay_from"});
  if (growsPicture(settings) && settings.task.start != automata::Start::Seed)
    problems.push_back({"task.start", "a neural picture grows from a seed"});
  if (!growsPicture(settings) && (settings.pool > 0 || settings.task.mustStay())) {
    problems.push_back({settings.task.mustStay() ? "task.behaviour" : "train.pool",
                        "a neural automaton learns to stay and heal only for the task kind picture"});
  }
  return problems;
}

}  // namespace kiln::neural_ca
