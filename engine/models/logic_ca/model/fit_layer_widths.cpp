#include "engine/models/logic_ca/model/fit_layer_widths.h"

#include <algorithm>

namespace kiln::logic_ca {
namespace {

std::vector<int> repaired(std::span<const int> widths, int64_t inputs, WiringStyle style, bool lastIsFixed) {
  std::vector<int> layers;
  const auto add = [&](int64_t width) { layers.push_back(static_cast<int>(inputs = width)); };
  const auto most = [&] { return style == WiringStyle::Unique ? distinctPairs(inputs) : INT32_MAX; };
  for (const int& width : widths) {
    while (2 * int64_t{width} < inputs) add((inputs + 1) / 2);
    // Four inputs are the fewest from which unique wiring can widen.
    while (lastIsFixed && &width == &widths.back() && width > most() && inputs >= 4) add(most());
    if (lastIsFixed && &width == &widths.back())
      add(width);
    else if (most() > 0)
      add(std::min<int64_t>(width, most()));
  }
  return layers;
}

}  // namespace

void repairLayers(ModelSettings& model) {
  model.perceive = repaired(std::span(model.perceive).subspan(1), 8, model.wiring, false);
  model.perceive.insert(model.perceive.begin(), 8);
  model.update.back() = model.channels;
  model.update = repaired(model.update, model.updateInputs(), model.wiring, true);
}

}  // namespace kiln::logic_ca
