#include "engine/models/logic_ca/model/fit_layer_widths.h"

#include <algorithm>
#include <span>

namespace kiln::logic_ca {
namespace {

/// Builds a list of layers in which each can read all of the one before.
class LayerList {
 public:
  LayerList(int64_t inputs, WiringStyle style) : inputs_(inputs), style_(style) {}

  /// Adds a layer of this width, or the widest that its inputs allow.
  void addUpTo(int width) {
    narrowTo(width);
    if (widest() > 0) add(std::min<int64_t>(width, widest()));
  }

  void addExactly(int width) {
    narrowTo(width);
    // Four inputs are the fewest from which unique wiring can widen.
    while (width > widest() && inputs_ >= 4) add(widest());
    add(width);
  }

  [[nodiscard]] const std::vector<int>& widths() const { return widths_; }

 private:
  [[nodiscard]] int64_t widest() const { return style_ == WiringStyle::Unique ? distinctPairs(inputs_) : INT32_MAX; }

  void narrowTo(int width) {
    while (2 * int64_t{width} < inputs_) add((inputs_ + 1) / 2);
  }

  void add(int64_t width) {
    widths_.push_back(static_cast<int>(width));
    inputs_ = width;
  }

  int64_t inputs_;
  WiringStyle style_;
  std::vector<int> widths_;
};

}  // namespace

std::vector<int> fittedUpdateLayers(const ModelSettings& model) {
  LayerList layers(model.updateInputs(), model.wiring);
  for (const int width : std::span(model.update).first(model.update.size() - 1)) layers.addUpTo(width);
  layers.addExactly(model.channels);
  return layers.widths();
}

void fitLayerWidths(ModelSettings& model) {
  constexpr int neighbours = 8;
  LayerList layers(neighbours, model.wiring);
  for (const int width : std::span(model.perceive).subspan(1)) layers.addUpTo(width);
  model.perceive = layers.widths();
  model.perceive.insert(model.perceive.begin(), neighbours);
  model.update = fittedUpdateLayers(model);
}

}  // namespace kiln::logic_ca
