#pragma once

#include <complex>

#include "engine/compile/device.h"
#include "engine/models/linoss/net.h"
#include "engine/train/task.h"

namespace kiln::linoss {

/// Frequencies are in cycles a step, and times in steps.
struct OscillatorProbe final : PlotProbe {
  struct Block {
    /// Of each oscillator: the one above the real axis, or the larger of two real ones.
    std::vector<std::complex<double>> eigenvalues;
    /// How much the oscillators pass of a unit sine, as the root mean square over the channels.
    std::vector<double> response;
  };

  std::vector<Block> blocks;
  std::vector<double> frequencies;
  std::vector<double> dataAmplitude;  ///< The mean spectrum of the training inputs, at those frequencies.
  double rate = 0;                    ///< Steps a second, where known.
};

double frequencyOf(std::complex<double> eigenvalue);
/// Infinite for an oscillator that does not fade.
double halfLifeOf(std::complex<double> eigenvalue);

class OscillatorWatch {
 public:
  OscillatorWatch(Device& device, const Net& net, const data::Cases& encoded);
  std::shared_ptr<const OscillatorProbe> operator()();

 private:
  OscillatorProbe fixed_;
  Program program_;
  size_t blocks_;
};

}  // namespace kiln::linoss
