#pragma once

#include "engine/base/fields.h"
#include "engine/gates/gate_forms.h"
#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

enum class Goal : uint8_t { Checkerboard, Life, Picture };
enum class Start : uint8_t { Random, Seed, Zero };
inline std::vector<std::string> startNames() { return {"random", "seed", "zero"}; }

struct TaskSettings {
  Goal goal = Goal::Checkerboard;
  int square = 2;
  std::string rule = "B3/S23";
  std::string target;  ///< A picture file. It takes the place of `pixels`.
  std::string pixels;
  bool colour = false;
  double threshold = 0.5;
  bool invert = false;
  int width = 16;
  int height = 16;
  Boundary boundary = Boundary::Zero;
  Start start = Start::Random;
  int steps = 20;
  double fireRate = 1;

  [[nodiscard]] int scoredChannels() const { return goal == Goal::Picture && colour ? 3 : 1; }
  [[nodiscard]] bool asynchronous() const { return fireRate < 1; }
  bool operator==(const TaskSettings&) const = default;
};

struct ModelSettings {
  int channels = 8;
  int kernels = 16;
  std::vector<int> perceive{8, 4, 2};
  std::vector<int> update{256, 256, 256, 256, 256, 256, 256, 256, 256, 256, 128, 64, 32, 16, 8, 8};
  WiringStyle wiring = WiringStyle::Unique;
  bool wiringPerKernel = true;
  GateForm gates = GateForm::Softmax;
  double temperature = 1;
  double passLogit = 7;

  [[nodiscard]] int64_t updateInputs() const { return channels * (1 + int64_t{kernels} * perceive.back()); }
  [[nodiscard]] int64_t gateCount() const;
  /// How many gates one cell evaluates in one step.
  [[nodiscard]] int64_t gatesPerCell() const;
  bool operator==(const ModelSettings&) const = default;
};

struct Settings {
  TaskSettings task;
  ModelSettings model;
  int scoredSteps = 1;
  int extraSteps = 0;
  int pool = 0;
  int damage = 0;
  double gumbelNoise = 0;
  double mendBelow = 0.05;

  [[nodiscard]] int longestRollout() const { return task.steps + extraSteps; }
  /// Whether one short list of starts, scored at one step, is the whole task.
  [[nodiscard]] bool hasFewCases() const;

  bool operator==(const Settings&) const = default;
};

Fields describe(Settings& settings);

/// What stops these settings from being trained, beyond the range of each field.
Problems check(const Settings& settings, int batch);
/// What can be trained but is unlikely to work. The settings must have passed `check`.
Problems advise(const Settings& settings, const Array& target);

/// Roughly the memory that training takes.
int64_t trainingBytes(const Settings& settings, int batch);

Wiring makeWiring(const ModelSettings& model, uint32_t seed);

}  // namespace kiln::logic_ca
