#include "engine/models/supervised/feeder.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/models/supervised/tiles.h"
#include "engine/tensor/ops.h"

namespace kiln::supervised {
namespace {

/// Less than for training, since these cases are read only now and then.
constexpr int64_t residentForScoring = 16 << 20;

/// A network has inputs for just as many steps as it was trained on.
int stepsFor(const Model& model, const data::Cases& cases) {
  if (model.architecture().form().sequential) return cases.longest();
  if (cases.longest() > model.schema().length) {
    throw InputError("", fmt::format("a series has {} steps, but a network takes no more than the {} of its longest "
                                     "training case; LinOSS takes any",
                                     cases.longest(), model.schema().length));
  }
  return model.schema().length;
}

/// Even batches whose activations stay near the caches.
int batchFor(const Model& model, const data::Cases& cases) {
  const int64_t most = std::max<int64_t>(
      1, (int64_t{1} << 22) / model.architecture().activations(model.schema(), stepsFor(model, cases)));
  return static_cast<int>(ceilDiv(cases.count(), ceilDiv(cases.count(), most)));
}

Tensor deployed(const Model& model, Feed feed, const Tensor& progress, bool softGates) {
  feed.progress = progress;
  Pass pass{.softGates = softGates};
  return model.net()(feed, pass);
}

}  // namespace

Feeder::Feeder(const Model& model, const data::Cases& cases, int batch, int64_t residentBytes)
    : cases_(cases),
      schema_(model.schema()),
      steps_(stepsFor(model, cases)),
      starts_({batch}, DType::I32),
      lengths_({batch}, DType::I32),
      targets_({batch, std::ssize(cases.targetsOf(0))}),
      hostStarts_(starts_.type()),
      hostLengths_(lengths_.type()),
      hostTargets_(targets_.type()),
      table_(0) {
  if (cases.arePictures()) {
    pictures_.emplace(cases, batch, 2 * residentBytes);
  } else if (4 * std::ssize(cases.values) <= residentBytes) {
    table_ = constant(Array({cases.ends.back(), cases.channels}, cases.values));
  } else {
    table_ = streamed_.emplace(Shape{int64_t{batch} * steps_, cases.channels});
    hostStreamed_ = Array(table_.type());
  }
}

Feed Feeder::feed(const data::Augmentation& augmentation, const RandomKey& key) const {
  if (pictures_) {
    const Tensor tiles = pictures_->features(schema_, augmentation, key);
    return {swapAxes(reshape(untiled(tiles, batch()), {batch(), steps_, -1}), 0, 1), std::nullopt, tiles};
  }
  const Tensor step = expandDims(arange(steps_), 1);
  if (cases_.shortest() == steps_) return {gather(table_, starts_ + step), std::nullopt};
  const Tensor mask = expandDims(cast(step < lengths_, DType::F32), 2);
  return {gather(table_, starts_ + minimum(step, lengths_ - 1)) * mask, mask};
}

void Feeder::put(Program& program, std::span<const int> indices) {
  for (int64_t item = 0; item < batch(); ++item) {
    const int index = indices[std::min(item, std::ssize(indices) - 1)];
    const int64_t start = streamed_ ? item * steps_ : cases_.ends[index] - cases_.length(index);
    if (streamed_) std::ranges::copy(cases_.series(index), hostStreamed_.floats().begin() + start * cases_.channels);
    hostStarts_.ints()[item] = static_cast<int32_t>(start);
    hostLengths_.ints()[item] = cases_.length(index);
    std::ranges::copy(cases_.targetsOf(index), hostTargets_.floats().begin() + item * targets_.size(1));
  }
  if (pictures_) pictures_->put(program, indices.first(std::min<size_t>(indices.size(), batch())));
  if (streamed_) program.set(*streamed_, hostStreamed_);
  program.set(starts_, hostStarts_);
  program.set(lengths_, hostLengths_);
  program.set(targets_, hostTargets_);
}

Predictor::Predictor(Device& device, const Model& model, const data::Cases& encoded, bool softGates)
    : count_(encoded.count()),
      feeder_(model, encoded, batchFor(model, encoded), residentForScoring),
      program_(device.compile({deployed(model, feeder_.feed(), progress_, softGates)})) {}

Array Predictor::operator()(double progress) {
  program_.set(progress_, progress);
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
