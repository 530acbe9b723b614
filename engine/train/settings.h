#pragma once

#include "engine/base/fields.h"

namespace kiln {

enum class Rescue : uint8_t { Off, Restart, Shake };

struct TrainSettings {
  int iterations = 1000;
  int seed = 1;
  int batch = 2;
  double rate = 0.1;
  double beta1 = 0.9;
  double beta2 = 0.99;
  double weightDecay = 0.01;
  bool normaliseGradient = true;
  double clip = 100;
  bool harden = true;
  double hardenThreshold = 0.05;
  int hardenIterations = 50;
  Rescue rescue = Rescue::Restart;
  int patience = 400;
  int checkEvery = 25;
  bool stopWhenSolved = true;

  bool operator==(const TrainSettings&) const = default;
};

Fields describe(TrainSettings& settings);

}  // namespace kiln
