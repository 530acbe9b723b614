#pragma once

#include "engine/base/fields.h"

namespace kiln {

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
  bool rescue = true;
  int patience = 400;
  int checkEvery = 25;
  bool stopWhenSolved = true;
  double checkpointSeconds = 5;

  bool operator==(const TrainSettings&) const = default;
};

/// Hardening, restarts and being solved are for automata alone.
Fields describe(TrainSettings& settings, bool automaton);

}  // namespace kiln
