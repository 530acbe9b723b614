#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/automata/settings.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/simulator.h"
#include "engine/tensor/ops.h"

namespace kiln::automata {

/// Starts, and what their scored channels must be some steps later.
struct Cases {
  Grid grid;
  BitPlanes start;  ///< The first channels. Any others start at 0.
  int steps;
  BitPlanes wanted;
  std::optional<BitPlanes> scored{};  ///< Which of the wanted values count, unless all do.

  [[nodiscard]] int64_t scoredValues() const;
  [[nodiscard]] int64_t wrongValues(const State& reached) const;
  /// The grids at these places of the batch.
  [[nodiscard]] Cases subset(std::span<const int> places) const;
};

/// A fixed list of cases to judge a model on.
struct Exam {
  Cases reported;                   ///< The score is that of these.
  std::optional<Cases> training{};  ///< If the reported ones are held out: the others, which must be right as well.
  bool isWholeTask = false;         ///< No other start can occur.
};

/// One iteration's batch, on the device.
struct Lesson {
  Tensor start;                  ///< [channels, batch, height, width]
  Tensor target;                 ///< It broadcasts to [scored steps, scored channels, batch, height, width].
  std::optional<Tensor> mask{};  ///< Like the target, with 0 where it is not scored.
  std::optional<Tensor> fire{};  ///< [steps, batch, height, width], in place of random firing.
};

/// What an automaton must learn. A goal never changes, and may be shared between threads.
/// It must offer at least one of `patternOn`, `trueRule` and `exam`, which are how a model is judged.
class Goal {
 public:
  explicit Goal(Settings settings) : settings_(std::move(settings)) {}
  virtual ~Goal() = default;

  /// How many of the first channels are scored.
  [[nodiscard]] virtual int channels() const { return 1; }
  /// What stops it from being learned.
  [[nodiscard]] virtual Problems check() const { return {}; }
  [[nodiscard]] virtual Problems advice() const { return {}; }
  /// What a user should know before training.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// The grid of one case of a lesson.
  [[nodiscard]] virtual Grid trainingGrid() const;
  /// `start` is what the settings would begin from. A goal may keep it, or draw others of its shape with the key.
  /// By default every start must reach the pattern.
  [[nodiscard]] virtual Lesson lesson(const Tensor& start, const RandomKey& key) const;
  /// The scored values of one case of a lesson, on average.
  [[nodiscard]] virtual double scoredPerCase() const;
  /// How many cells of one case update in a step, on average.
  [[nodiscard]] virtual double updatesPerCase() const;
  /// The share of ones in the lessons' targets, where one start would not show it.
  [[nodiscard]] virtual std::optional<double> meanTarget() const { return std::nullopt; }
  /// The boundary that its data speaks for.
  [[nodiscard]] virtual std::optional<Boundary> likelyBoundary() const { return std::nullopt; }

  /// The zeros and ones that every start must reach, [channels, height, width], on a grid of any size.
  [[nodiscard]] virtual std::optional<Array> patternOn(int /*height*/, int /*width*/) const { return std::nullopt; }
  /// What the scored channels of the pattern stand for.
  [[nodiscard]] virtual Palette palette() const { return {}; }
  /// The rule that channel 0 must follow.
  [[nodiscard]] virtual std::optional<LifeRule> trueRule() const { return std::nullopt; }
  /// The cases that judge a model with so many channels, in place of fresh starts. Null if there is no such list.
  [[nodiscard]] virtual std::shared_ptr<const Exam> exam(int /*modelChannels*/) const { return nullptr; }

  /// The grid on which fresh starts are judged and shown. It lets every neighbourhood occur under a true rule.
  [[nodiscard]] Grid judgedGrid() const;
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const TaskSettings& task() const { return settings_.task; }

 private:
  Settings settings_;
};

/// For `GoalKind::make`.
template <class Kind>
std::shared_ptr<const Goal> make(const Settings& settings) {
  return std::make_shared<Kind>(settings);
}

/// Throws InputError, with the key at fault.
inline std::shared_ptr<const Goal> makeGoal(const Settings& settings) { return settings.task.kind->make(settings); }

/// Says what fresh starts of one grid must become, by a goal's pattern or its true rule.
class Oracle {
 public:
  Oracle(const Goal& goal, const Grid& grid);
  const BitPlanes& targetOf(const State& start);

 private:
  int steps_;
  BitPlanes wanted_;
  std::optional<Simulator> trueRule_;
};

/// What the start of a single grid must become: bits, or floats for a picture in full colour.
State targetFor(const Goal& goal, const Grid& grid, const State& start);

}  // namespace kiln::automata
