#include "engine/models/network/net.h"

#include <fmt/format.h>

namespace kiln::network {
namespace {

std::shared_ptr<const Module> widthKeeping(const Layer& layer, int64_t width) {
  using enum Layer::Kind;
  if (layer.kind == LayerNorm) return std::make_shared<kiln::LayerNorm>(width);
  if (layer.kind == BatchNorm) return std::make_shared<kiln::BatchNorm>(width);
  if (layer.kind == Dropout) return std::make_shared<kiln::Dropout>(layer.number);
  using Function = Tensor (*)(const Tensor&);
  return std::make_shared<Activation>(layer.kind == Relu   ? relu
                                      : layer.kind == Gelu ? gelu
                                      : layer.kind == Tanh ? Function{tanh}
                                                           : sigmoid);
}

/// What does not divide among the groups is left over. For a number, the sum is counted from half of the group.
std::shared_ptr<const Module> groupSum(int64_t width, const data::Schema& schema, double temperature) {
  const int64_t groups = schema.outputs();
  if (width < groups)
    throw InputError(
        {Problem{"model.layers", fmt::format("the group sum gets {} values for {} outputs", width, groups)}});
  const int64_t each = width / groups;
  const double middle = schema.goal == data::Goal::Classify ? 0 : static_cast<double>(each) / 2 / temperature;
  return std::make_shared<Sequential>(Activation([=](const Tensor& x) { return slice(x, -1, 0, each * groups); }),
                                      GroupSum(groups, temperature),
                                      Activation([=](const Tensor& x) { return x - middle; }));
}

}  // namespace

Net::Net(const Settings& settings, const data::Schema& schema, Random& random) {
  int64_t width = int64_t{schema.length} * schema.features();
  int64_t parameters = 0;
  std::vector<Layer> layers = parseLayers(settings.layers);
  if (layers.empty() || layers.back().kind != Layer::Kind::GroupSum)
    layers.push_back({Layer::Kind::Linear, static_cast<double>(schema.outputs())});
  for (const Layer& layer : layers) {
    const auto size = static_cast<int>(layer.number);
    parameters += layer.kind == Layer::Kind::Linear  ? width * size
                  : layer.kind == Layer::Kind::Logic ? int64_t{gateOperations} * size
                                                     : 0;
    if (parameters > 200'000'000 || width > 100'000'000)
      throw InputError(
          {Problem{"model.layers", "the network would have more than the limit of 200 million parameters"}});
    if (layer.kind == Layer::Kind::Linear) {
      stack_.add(std::make_shared<Linear>(std::exchange(width, size), size, random));
    } else if (layer.kind == Layer::Kind::Logic) {
      const auto inputs = static_cast<int>(std::exchange(width, size));
      stack_.add(logic_.emplace_back(Logic{inputs, std::make_shared<LogicLayer>(inputs, size, random)}).layer);
    } else {
      stack_.add(layer.kind == Layer::Kind::GroupSum ? groupSum(width, schema, layer.number)
                                                     : widthKeeping(layer, width));
    }
  }
}

Tensor Net::operator()(const supervised::Feed& feed, Pass& pass) const {
  return stack_(reshape(swapAxes(feed.values, 0, 1), {feed.values.size(1), -1}), pass);
}

}  // namespace kiln::network
