#include "engine/models/neural_ca/training/pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/automata/streams.h"
#include "engine/base/numbers.h"

namespace kiln::neural_ca {

Array seedStates(int batch, int height, int width, int channels) {
  Array states({DType::F32, {batch, height, width, channels}});
  for (int64_t grid = 0; grid < batch; ++grid) {
    const int64_t cell = (grid * height + height / 2) * width + width / 2;
    std::ranges::fill(states.floats().subspan(cell * channels + alphaChannel, channels - alphaChannel), 1.F);
  }
  return states;
}

Pool::Pool(const automata::Settings& settings, const ModelSettings& model, int batch, uint32_t seed)
    : height_(settings.task.height),
      width_(settings.task.width),
      channels_(model.channels),
      hole_(settings.damage),
      damagedShare_(settings.task.mustHeal() ? model.damagedShare : 0),
      centralDamage_(model.centralDamage),
      keepWorst_(settings.task.mustHeal() ? model.keepWorst : 0),

      seed_(seed),
      entries_(settings.pool, seedEntry()),
      batch_({DType::F32, {batch, height_, width_, channels_}}) {}

Pool::Entry Pool::seedEntry() const {
  Entry entry{{height_ / 2 * width_ + width_ / 2}, std::vector(channels_, 1.F), std::numeric_limits<float>::max()};
  std::fill_n(entry.values.begin(), alphaChannel, 0.F);
  return entry;
}

void Pool::reset() { std::ranges::fill(entries_, seedEntry()); }

bool Pool::isFresh() const {
  return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.cells.size() == 1; });
}

Array Pool::firstChannels(int index, int count) const {
  const Entry& entry = entries_.at(index);
  Array state({DType::F32, {count, height_, width_}});
  for (int64_t at = 0; at < std::ssize(entry.cells); ++at) {
    for (int64_t channel = 0; channel < count; ++channel)
      state.floats()[channel * height_ * width_ + entry.cells[at]] = entry.values[at * channels_ + channel];
  }
  return state;
}

// For holes of 16 cells, these are the published discs: a radius of 3.6 to 14.4, within 18 cells of the middle.
void Pool::cutDisc(std::span<float> grid, Random& random) const {
  const auto hole = static_cast<float>(hole_);
  const float reach = 1.125F * (centralDamage_ ? random.uniform() : 1);
  const float middleX = static_cast<float>(width_) / 2 + reach * hole * random.uniform(-1, 1);
  const float middleY = static_cast<float>(height_) / 2 + reach * hole * random.uniform(-1, 1);
  const float radius = hole * random.uniform(0.225F, 0.9F);
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      const float across = static_cast<float>(x) + 0.5F - middleX;
      const float down = static_cast<float>(y) + 0.5F - middleY;
      if (across * across + down * down < radius * radius)
        std::ranges::fill(grid.subspan((static_cast<size_t>(y) * width_ + x) * channels_, channels_), 0.F);
    }
  }
}

const Array& Pool::draw(int iteration) {
  const auto batch = static_cast<int>(batch_.shape()[0]);
  Random random(seed_, automata::streams::pool, iteration);
  drawn_.resize(entries_.size());
  std::iota(drawn_.begin(), drawn_.end(), 0);
  random.shuffle(drawn_);
  drawn_.resize(batch);
  std::ranges::stable_sort(drawn_, std::greater(), [this](int place) { return entries_[place].loss; });
  if (random.uniform() < keepWorst_) std::ranges::rotate(drawn_, drawn_.end() - 1);
  entries_[drawn_.front()] = seedEntry();

  const int damaged = std::min(batch - 1, static_cast<int>(damagedShare_ * batch + random.uniform()));
  const size_t floats = batch_.size() / batch;
  std::ranges::fill(batch_.floats(), 0.F);
  for (int item = 0; item < batch; ++item) {
    const Entry& entry = entries_[drawn_[item]];
    const std::span<float> grid = batch_.floats().subspan(item * floats, floats);
    for (size_t i = 0; i < entry.cells.size(); ++i)
      std::copy_n(&entry.values[i * channels_], channels_, &grid[static_cast<size_t>(entry.cells[i]) * channels_]);
    if (item >= batch - damaged && entry.cells.size() > 1) cutDisc(grid, random);
  }
  return batch_;
}

void Pool::keep(const Array& ends, std::span<const float> losses, double limit) {
  const int cells = height_ * width_;
  const std::span<const float> values = ends.floats();
  for (size_t item = 0; item < drawn_.size(); ++item) {
    Entry& entry = entries_[drawn_[item]];
    entry.cells.clear();
    entry.values.clear();
    entry.loss = losses[item];
    for (int cell = 0; cell < cells; ++cell) {
      const std::span<const float> channels = values.subspan((item * cells + cell) * channels_, channels_);
      uint32_t bits = 0;
      for (const float value : channels) bits |= std::bit_cast<uint32_t>(value);
      if (bits == 0) continue;
      entry.cells.push_back(cell);
      entry.values.insert(entry.values.end(), channels.begin(), channels.end());
    }
    if (entry.cells.empty() || !(entry.loss < limit)) entry = seedEntry();
  }
}

TensorFile Pool::state() const {
  const int64_t total = std::transform_reduce(entries_.begin(), entries_.end(), int64_t{0}, std::plus(),
                                              [](const Entry& entry) { return std::ssize(entry.cells); });
  Array counts({DType::I32, {countOf(entries_)}});
  Array losses({DType::F32, {countOf(entries_)}});
  Array cells({DType::I32, {total}});
  Array values({DType::F32, {total, channels_}});
  int64_t first = 0;
  for (size_t place = 0; place < entries_.size(); ++place) {
    const Entry& entry = entries_[place];
    counts.ints()[place] = countOf(entry.cells);
    losses.floats()[place] = entry.loss;
    std::ranges::copy(entry.cells, cells.ints().begin() + first);
    std::ranges::copy(entry.values, values.floats().begin() + first * channels_);
    first += std::ssize(entry.cells);
  }
  TensorFile file;
  file.tensors["counts"] = StoredTensor::of(counts);
  file.tensors["losses"] = StoredTensor::of(losses);
  file.tensors["cells"] = StoredTensor::of(cells);
  file.tensors["values"] = StoredTensor::of(values);
  return file;
}

void Pool::loadState(const TensorFile& state) {
  const int gridCells = height_ * width_;
  const Array counts = state.array("counts", {DType::I32, {countOf(entries_)}});
  const Array losses = state.array("losses", {DType::F32, {countOf(entries_)}});
  const auto requireWithin = [&state](std::span<const int32_t> numbers, int most) {
    if (std::ranges::any_of(numbers, [most](int number) { return number < 0 || number > most; }))
      throw InputError(state.source, "its pool has cells outside the grid");
  };
  requireWithin(counts.ints(), gridCells);
  const int64_t total = std::accumulate(counts.ints().begin(), counts.ints().end(), int64_t{0});
  const Array cells = state.array("cells", {DType::I32, {total}});
  const Array values = state.array("values", {DType::F32, {total, channels_}});
  requireWithin(cells.ints(), gridCells - 1);
  int64_t first = 0;
  for (size_t place = 0; place < entries_.size(); ++place) {
    const int64_t count = counts.ints()[place];
    const std::span<const int32_t> own = cells.ints().subspan(first, count);
    const std::span<const float> ownValues = values.floats().subspan(first * channels_, count * channels_);
    entries_[place] = {{own.begin(), own.end()}, {ownValues.begin(), ownValues.end()}, losses.floats()[place]};
    first += count;
  }
}

}  // namespace kiln::neural_ca
