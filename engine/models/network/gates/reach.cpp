#include "engine/models/network/gates/reach.h"

#include "engine/base/numbers.h"
#include "engine/gates/gate_blend.h"

namespace kiln::network {
namespace {

/// What each signal means to one class.
struct Influence {
  float paths = 0;
  float slope = 0;  ///< The mean change of the class's count with the signal, if all others were random.
};

std::vector<Influence> influenceBefore(const HardLayer& layer, const std::vector<Influence>& after, size_t inputs) {
  std::vector<Influence> before(inputs);
  for (size_t gate = 0; gate < layer.size(); ++gate) {
    if (after[gate].paths == 0) continue;
    const std::array<float, 4>& c = operationCoefficients.at(layer[gate].operation);
    for (const auto& [input, own] : {std::pair{layer[gate].wire.a, c[1]}, {layer[gate].wire.b, c[2]}}) {
      if (own == 0 && c[3] == 0) continue;
      before[input].paths += after[gate].paths;
      before[input].slope += after[gate].slope * (own + c[3] / 2);
    }
  }
  return before;
}

/// One member of the influences, summed over each pixel's features.
Array pixelMap(const std::vector<Influence>& inputs, float Influence::* member, const data::Schema& schema) {
  Array map({DType::F32, {1, schema.picture.height, schema.picture.width}});
  const auto features = static_cast<size_t>(schema.features());
  for (size_t input = 0; input < inputs.size(); ++input) map.floats()[input / features] += inputs[input].*member;
  return map;
}

/// In grey, with the largest as white.
Array asGrey(const Array& map) {
  const float largest = std::max(1.F, std::ranges::max(map.floats()));
  Array colours({DType::F32, {3, map.shape()[1], map.shape()[2]}});
  for (int64_t at = 0; at < colours.size(); ++at) colours.floats()[at] = map.floats()[at % map.size()] / largest;
  return colours;
}

}  // namespace

std::shared_ptr<const SheetProbe> pixelsRead(const Net& net, Device& device, const data::Schema& schema) {
  constexpr int mostClasses = 36;
  const std::vector<HardLayer> layers = net.hardLayers(device);
  const size_t each = layers.back().size() / schema.outputs();
  auto probe = std::make_shared<SheetProbe>();
  probe->sheets = {{"The pixels that each class reads"}, {"Where brightness counts for (blue) and against"}};
  for (int group = 0; group < std::min(schema.outputs(), mostClasses); ++group) {
    std::vector<Influence> influences(layers.back().size());
    std::ranges::fill(std::span(influences).subspan(group * each, each), Influence{1, 1});
    for (size_t layer = layers.size() - 1; layer > 0; --layer)
      influences = influenceBefore(layers[layer], influences, layers[layer - 1].size());
    influences = influenceBefore(layers[0], influences, net.stages()[0].plan.input.values());
    const std::string& name = group < countOf(schema.classes) ? schema.classes[group] : schema.target;
    probe->sheets[0].pictures.push_back({name, asGrey(pixelMap(influences, &Influence::paths, schema))});
    probe->sheets[1].pictures.push_back({name, pixelMap(influences, &Influence::slope, schema)});
  }
  return probe;
}

}  // namespace kiln::network
