#include "engine/models/linoss/net.h"

#include "engine/models/linoss/oscillator_probe.h"

namespace kiln::linoss {
namespace {

/// Over the steps that are not padding.
Tensor meanOver(const Tensor& x, const Axes& axes, const std::optional<Tensor>& mask) {
  return mask ? sum(x * *mask, axes) / sum(*mask, axes) : mean(x, axes);
}

Tensor normalised(const Tensor& x, const Variable& runningMean, const Variable& runningVariance,
                  const std::optional<Tensor>& mask, Pass& pass) {
  if (!pass.training) return (x - runningMean) * rsqrt(runningVariance + normEpsilon);
  const Tensor centre = meanOver(x, {0, 1}, mask);
  const Tensor spread = meanOver(square(x - centre), {0, 1}, mask);
  // As in the authors' code, training uses the running statistics too, so it computes what will be deployed.
  const Tensor share = maximum(1 / (pass.step + 1), 0.01);  // The first batches are averaged evenly.
  const Tensor newMean = runningMean + share * (centre - runningMean);
  const Tensor newVariance = runningVariance + share * (spread - runningVariance);
  pass.updates.insert(pass.updates.end(), {{runningMean, newMean}, {runningVariance, newVariance}});
  return (x - newMean) * rsqrt(newVariance + normEpsilon);
}

/// All cases of a batch share a mask.
Tensor dropped(const Tensor& x, double share, Pass& pass) {
  if (!pass.training || share == 0) return x;
  return x * (randomBernoulli({x.size(0), 1, x.size(2)}, 1 - share, pass.nextKey()) * (1 / (1 - share)));
}

}  // namespace

Net::Net(const Settings& settings, const data::Schema& schema, Random& random)
    : settings_(settings),
      length_(schema.length),
      forecasts_(schema.goal == data::Goal::Forecast),
      encoder_(schema.features() + int{settings.timeChannel}, settings.hidden, random),
      head_(settings.hidden, schema.outputs(), random) {
  const int hidden = settings.hidden;
  for (int block = 0; block < settings.blocks; ++block) {
    blocks_.push_back({Variable(Array({DType::F32, {hidden}})),
                       Variable(Array({hidden}, std::vector<float>(hidden, 1))),
                       Layer(settings.method, hidden, settings.oscillators, random), Glu(hidden, hidden, random)});
  }
}

Tensor Net::operator()(const supervised::Feed& feed, Pass& pass) const {
  Tensor x = feed.values;
  if (settings_.timeChannel)
    x = concatenate({broadcastTo(reshape(arange(x.size(0)) / length_, {-1, 1, 1}), {x.size(0), x.size(1), 1}), x}, 2);
  x = encoder_(x, pass);
  for (const Block& block : blocks_) {
    const Tensor u = normalised(x, block.mean, block.variance, feed.mask, pass);
    const Tensor v = dropped(gelu(block.layer(u, pass)), settings_.dropout, pass);
    x = x + dropped(block.glu(v, pass), settings_.dropout, pass);
  }
  return head_(forecasts_ ? select(x, 0, -1) : meanOver(x, 0, feed.mask), pass);
}

void Net::visit(const Module::Visitor& visitor) const {
  encoder_.visitAs("encoder", visitor);
  for (size_t i = 0; i < blocks_.size(); ++i) {
    const std::string name = "blocks." + std::to_string(i);
    visitor(name + ".mean", blocks_[i].mean, Module::Role::State);
    visitor(name + ".variance", blocks_[i].variance, Module::Role::State);
    blocks_[i].layer.visitAs(name, visitor);
    blocks_[i].glu.visitAs(name, visitor);
  }
  head_.visitAs("head", visitor);
}

Net::Plotter Net::plotter(Device& device, const data::Cases& encoded) const {
  return [watch = std::make_shared<OscillatorWatch>(device, *this, encoded)] { return (*watch)(); };
}

std::vector<Layer::Discrete> Net::systems() const {
  std::vector<Layer::Discrete> all;
  all.reserve(blocks_.size());
  for (const Block& block : blocks_) all.push_back(block.layer.discretise());
  return all;
}

}  // namespace kiln::linoss
