#pragma once

#include "engine/models/network/export/classifier.h"

namespace kiln::network {

/// The body of a Verilog module that takes `pixels` on each rising edge of `clk`, and drives `counts` and `best`.
struct Pipeline {
  std::string text;
  int latency;  ///< The edges from taking a picture to giving its answer, both included.
  int classBits;
};

Pipeline pipelineOf(const Classifier& classifier);

}  // namespace kiln::network
