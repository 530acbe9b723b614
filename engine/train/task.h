#pragma once

#include <memory>

#include "engine/compile/backend.h"
#include "engine/io/safetensors.h"
#include "engine/train/settings.h"

namespace kiln {

/// A view of a model for people to watch, in host memory. It never changes once made.
struct Probe {
  virtual ~Probe() = default;
};

/// What a task is, for those who show it.
struct TaskInfo {
  DeviceInfo device;
  std::vector<std::string> stepColumns;  ///< The first is "loss".
  std::vector<std::string> evaluationColumns;
  double baselineLoss = 0;           ///< What a model scores that knows nothing.
  double plateauLoss = 0;            ///< What the best constant output scores.
  std::string scoreName{};           ///< Empty if all models score the same, so that the last one is kept.
  std::vector<std::string> notes{};  ///< What a user should know before it trains.
  double trainingBytes = 0;          ///< Roughly the memory that a step takes.
  std::string caseName = "start";    ///< What an automaton's score counts wrong values per.
  bool restarts = true;              ///< Whether a stalled attempt gives way to a new one, if the settings ask.
};

struct Evaluation {
  std::vector<double> values;  ///< One for each evaluation column.
  double score;                ///< Lower is better.
  bool solved;
};

/// A better model than the one in training, which was found without a gradient. Its file states that as a `Mending`.
struct Improvement {
  TensorFile model;
  Evaluation evaluation;
  std::string note;  ///< For the run's events.
};

/// Something that went wrong in a step, and that training cannot go on from.
struct Setback {
  std::string note;
  bool isOvercome;  ///< Otherwise the run ends as diverged, with its best model.
};

/// A model on a device, with its data and its optimizer. Iterations count from 1.
class Task {
 public:
  virtual ~Task() = default;
  [[nodiscard]] virtual const TaskInfo& info() const = 0;

  /// Takes one optimizer step, and returns a value for each step column, from before the step.
  virtual std::span<const double> step(int iteration, const TrainSettings& settings) = 0;
  /// Follows each step. A task may go back to an earlier state here.
  virtual std::optional<Setback> setback(const TrainSettings& /*settings*/) { return std::nullopt; }

  /// Judges the model as it would be deployed.
  virtual Evaluation evaluate(int iteration) = 0;
  /// A cheaper check that never reports solved.
  virtual Evaluation quickCheck(int iteration) { return evaluate(iteration); }
  /// Follows an evaluation that did not solve the task. Training goes on from where it was.
  virtual std::optional<Improvement> improve(const Evaluation& /*evaluation*/, int /*iteration*/) {
    return std::nullopt;
  }
  /// Begins a new attempt. It is called only where the settings ask for restarts.
  virtual void restart(int /*iteration*/) { throw Error("this model cannot be restarted"); }

  /// For a fork, whose goal may be another one.
  virtual void forgetScores() {}

  virtual TensorFile model() = 0;
  /// Replaces the parameters by those of a model of the same size.
  virtual void loadModel(const TensorFile& model) = 0;
  /// The model and all else that an exact resume needs.
  virtual TensorFile state() = 0;
  virtual void loadState(const TensorFile& state) = 0;

  /// Computes a probe after an iteration, without changing anything. Null for a name that the task does not know,
  /// and for a probe that would not fit in memory.
  virtual std::shared_ptr<const Probe> probe(const std::string& name, int iteration) = 0;

  /// The loss and the gradient of all parameters, on an iteration's batch, for comparing devices.
  virtual std::pair<double, Array> lossAndGradient(int iteration) = 0;
};

}  // namespace kiln
