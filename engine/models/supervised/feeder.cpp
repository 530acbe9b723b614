#include "engine/models/supervised/feeder.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/base/system.h"
#include "engine/base/text.h"
#include "engine/tensor/ops.h"

namespace kiln::supervised {
namespace {

/// A network has inputs for just as many steps as it was trained on.
int stepsFor(const Model& model, const data::Cases& cases) {
  if (formOf(model.architecture()).sequential) return cases.longest();
  if (cases.longest() > model.schema().length) {
    throw InputError("", fmt::format("a series has {} steps, but a network takes no more than the {} of its longest "
                                     "training case; LinOSS takes any",
                                     cases.longest(), model.schema().length));
  }
  return model.schema().length;
}

Shape shapeFor(const Model& model, const data::Cases& cases, int batch) {
  const int steps = stepsFor(model, cases);
  const double bytes = 4.0 * batch * static_cast<double>(model.activationsFor(steps));
  if (const int64_t limit = physicalMemoryBytes(); bytes > static_cast<double>(limit)) {
    throw InputError(
        {{"train.batch",
          fmt::format("{} cases of {} steps would take about {} of memory, and the limit here is {}", batch, steps,
                      formatBytes(static_cast<int64_t>(std::min(bytes, 1e18))), formatBytes(limit))}});
  }
  return {batch, steps, cases.channels};
}

/// Even batches whose activations stay near the caches.
int batchFor(const Model& model, const data::Cases& cases) {
  const int64_t most = std::max<int64_t>(1, (int64_t{1} << 22) / model.activationsFor(stepsFor(model, cases)));
  return static_cast<int>(ceilDiv(cases.count(), ceilDiv(cases.count(), most)));
}

Tensor deployed(const Model& model, const Feed& feed, bool softGates) {
  Pass pass{.softGates = softGates};
  return model.net()(feed, pass);
}

}  // namespace

Feeder::Feeder(const Model& model, const data::Cases& cases, int batch)
    : cases_(cases),
      padded_(cases.shortest() < stepsFor(model, cases)),
      values_(shapeFor(model, cases, batch)),
      mask_({batch, values_.size(1), 1}),
      targets_({batch, std::ssize(cases.targetsOf(0))}),
      hostValues_(values_.type()),
      hostMask_(mask_.type()),
      hostTargets_(targets_.type()) {}

Feed Feeder::feed() const {
  return {swapAxes(values_, 0, 1), padded_ ? std::optional(swapAxes(mask_, 0, 1)) : std::nullopt};
}

void Feeder::put(Program& program, std::span<const int> indices) {
  const std::span<float> values = hostValues_.floats();
  const std::span<float> mask = hostMask_.floats();
  const int64_t channels = cases_.channels;
  const int64_t batch = values_.size(0);
  const int64_t steps = values_.size(1);
  if (padded_) {
    std::ranges::fill(values, 0.F);
    std::ranges::fill(mask, 0.F);
  }
  for (int64_t item = 0; item < batch; ++item) {
    const int index = indices[std::min(item, std::ssize(indices) - 1)];
    std::ranges::copy(cases_.series(index), values.begin() + item * steps * channels);
    if (padded_) std::fill_n(mask.begin() + item * steps, cases_.length(index), 1.F);
    std::ranges::copy(cases_.targetsOf(index), hostTargets_.floats().begin() + item * targets_.size(1));
  }
  program.set(values_, hostValues_);
  program.set(mask_, hostMask_);
  program.set(targets_, hostTargets_);
}

Predictor::Predictor(Device& device, const Model& model, const data::Cases& encoded, bool softGates)
    : count_(encoded.count()),
      feeder_(model, encoded, batchFor(model, encoded)),
      program_(device.compile({deployed(model, feeder_.feed(), softGates)})) {}

Array Predictor::operator()() {
  std::vector<int> indices(count_);
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<float> outputs;
  for (int first = 0; first < count_; first += feeder_.batch()) {
    feeder_.put(program_, std::span(indices).subspan(first));
    program_.run();
    outputs.insert(outputs.end(), program_.output().floats().begin(), program_.output().floats().end());
  }
  const int64_t width = program_.output().shape()[1];
  outputs.resize(count_ * width);
  return {{count_, width}, std::move(outputs)};
}

}  // namespace kiln::supervised
