#include "engine/models/network/plan.h"

#include <fmt/format.h>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/nn/gates.h"

namespace kiln::network {
namespace {

Extent extentOf(const data::Schema& schema) {
  if (schema.isOfPictures()) return {schema.features(), schema.picture.height, schema.picture.width, true};
  return {int64_t{schema.length} * schema.features()};
}

/// Of a layer that slides over a picture, or pools it.
Extent pictureAfter(const Layer& layer, const Extent& input, int index) {
  if (!input.isPicture)
    throw InputError({faultOf(index, index == 0 ? "needs pictures, and the data holds none"
                                                : "needs a picture, but a layer before it has flattened that")});
  const auto side = [&](int pixels) {
    if (layer.isPooling()) return pixels / layer.count();
    const int places = pixels + 2 * layer.padding() - layer.field + 1;
    return layer.kind == Layer::Kind::Trees ? places / 2 : places;
  };
  const Extent output{layer.isPooling() ? input.channels : layer.count(), side(input.height), side(input.width), true};
  if (output.height < 1 || output.width < 1)
    throw InputError({faultOf(index, fmt::format("leaves nothing of a picture of {}×{}", input.width, input.height))});
  return output;
}

TreeShape treesOf(const Layer& layer, const Extent& input, int candidates) {
  using enum Layer::Kind;
  if (layer.kind == Trees) {
    return {.trees = layer.count(),
            .depth = 3,
            .channels = static_cast<int>(input.channels),
            .slides = true,
            .height = input.height,
            .width = input.width,
            .field = layer.field,
            .padding = layer.padding()};
  }
  return {.trees = layer.count(),
          .depth = layer.kind == Forest ? 3 : 1,
          .channels = static_cast<int>(input.values()),
          .candidates = layer.kind == Wired ? candidates : 1};
}

PlannedLayer planned(const Layer& layer, const Extent& input, const Settings& settings, int index) {
  using enum Layer::Kind;
  PlannedLayer plan{layer, input, input};
  if (layer.form().slides || layer.isPooling())
    plan.output = pictureAfter(layer, input, index);
  else if (layer.form().whole)
    plan.output = {layer.count()};
  if (layer.kind == Linear) plan.parameters = input.values() * layer.count();
  if (layer.kind == Conv) plan.parameters = input.channels * layer.field * layer.field * layer.count();
  plan.multiplications = static_cast<double>(plan.parameters) * plan.output.height * plan.output.width;
  if (!layer.isOfGates()) return plan;
  const TreeShape& trees = plan.trees.emplace(treesOf(layer, input, settings.candidates));
  plan.parameters = gateOperations * trees.gates() + (trees.candidates > 1 ? trees.wires() : 0);
  plan.multiplications =
      static_cast<double>(3 * trees.gates() + trees.wires()) * (trees.slides ? 4 * trees.places() : 1);
  return plan;
}

}  // namespace

std::vector<PlannedLayer> planLayers(const Settings& settings, const data::Schema& schema) {
  std::vector<Layer> layers = parseLayers(settings.layers);
  if (layers.empty() || layers.back().kind != Layer::Kind::GroupSum)
    layers.push_back({Layer::Kind::Linear, static_cast<double>(schema.outputs())});
  std::vector<PlannedLayer> plan;
  Extent extent = extentOf(schema);
  int64_t parameters = 0;
  for (const Layer& layer : layers) {
    if (extent.values() <= 100'000'000) plan.push_back(planned(layer, extent, settings, countOf(plan)));
    if (extent.values() > 100'000'000 || parameters + plan.back().parameters > 200'000'000)
      throw InputError(
          {Problem{"model.layers", "the network would have more than the limit of 200 million parameters"}});
    parameters += plan.back().parameters;
    extent = plan.back().output;
  }
  if (layers.back().kind != Layer::Kind::GroupSum) return plan;
  if (extent.values() < schema.outputs()) {
    throw InputError({Problem{"model.layers", fmt::format("the group sum gets {} values for {} outputs",
                                                          extent.values(), schema.outputs())}});
  }
  plan.back().output = {schema.outputs()};
  return plan;
}

}  // namespace kiln::network
