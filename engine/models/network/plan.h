#pragma once

#include "engine/data/schema.h"
#include "engine/models/network/gates/trees.h"
#include "engine/models/network/settings.h"

namespace kiln::network {

/// What passes from layer to layer, for one case: [height, width, channels].
struct Extent {
  int64_t channels;
  int height = 1;
  int width = 1;
  bool isPicture = false;

  [[nodiscard]] int64_t values() const { return channels * height * width; }
};

/// A layer with its sizes.
struct PlannedLayer {
  Layer layer;
  Extent input;
  Extent output;
  int64_t parameters = 0;
  double multiplications = 0;        ///< Roughly, for one case.
  std::optional<TreeShape> trees{};  ///< Of a layer of gates.
};

/// The layers, with a linear one to the outputs unless they end in a group sum. Throws InputError if they do not suit
/// the data, or are past the limits.
std::vector<PlannedLayer> planLayers(const Settings& settings, const data::Schema& schema);

}  // namespace kiln::network
